#include "daemon/directory/ldap_settings.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "base/read_file.h"
#include "config/plain_values.h"
#include "config/spelling.h"

namespace alicorn::directory {
namespace {

bool is_given(std::string_view value) { return !value.empty(); }

bool is_port(std::string_view value) { return parse_decimal<std::uint16_t>(value) > 0; }

bool is_user_filter(std::string_view value) {
  int depth = 0;
  for (const char c : value) {
    if (c == '(') ++depth;
    if (c == ')' && --depth < 0) return false;
  }
  return depth == 0 && value.contains("%s");
}

}  // namespace

std::expected<LdapSettings, std::string> read_ldap_settings(const std::filesystem::path& folder) {
  std::string faults;
  const auto required = [&](const char* key, bool (*is_valid)(std::string_view), std::string_view what) {
    const auto text = read_file(folder / key);
    std::string value(trimmed(text.value_or("")));
    if (!is_valid(value)) {
      faults +=
          fmt::format("\n{}. Put {} there.", text ? (folder / key).string() + " is not valid" : text.error(), what);
    }
    return value;
  };
  const auto is_on = [&](const char* key) {
    return parse_switch(trimmed(read_file(folder / key).value_or(""))) == true;
  };

  const std::string host = required("Host", is_given, "the server's name or address");
  const std::string port = required("Port", is_port, "a number from 1 to 65535");
  const bool needs_brackets = host.contains(':') && !host.starts_with('[');
  LdapSettings settings{
      .url = fmt::format("{}://{}:{}", is_on("SSL") ? "ldaps" : "ldap", needs_brackets ? "[" + host + "]" : host, port),
      .skip_certificate_check = is_on("Insecure"),
      .bind_user = required("BindUser", is_given, "the DN to bind as"),
      .bind_password = required("BindPassword", is_given, "that DN's password"),
      .base_dn = required("BaseDN", is_given, "the DN to search below"),
      .filter = required("Filter", is_user_filter, "a filter with %s for the user, such as (uid=%s),"),
      .group_attribute = required("GroupAttr", is_given, "the membership attribute, normally memberOf,")};
  const std::string returned = required("ReturnAttr", is_given, "the attributes to ask for, normally memberOf,");
  if (!faults.empty()) {
    return std::unexpected("The queue file names the group resolver ldap, but its settings cannot be used:" + faults);
  }

  for (const auto name : absl::StrSplit(returned, ',', absl::SkipWhitespace())) {
    settings.attributes.emplace_back(trimmed({name.data(), name.size()}));
  }
  if (std::ranges::count(settings.attributes, settings.group_attribute) == 0) {
    settings.attributes.push_back(settings.group_attribute);
  }
  return settings;
}

}  // namespace alicorn::directory
