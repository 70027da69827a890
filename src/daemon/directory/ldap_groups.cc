#include "daemon/directory/ldap_groups.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <ldap.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/check.h"
#include "config/spelling.h"

namespace alicorn::directory {
namespace {

using Connection = std::unique_ptr<LDAP, decltype([](LDAP* ldap) { ldap_unbind_ext(ldap, nullptr, nullptr); })>;
using Reply = std::unique_ptr<LDAPMessage, decltype([](LDAPMessage* reply) { ldap_msgfree(reply); })>;

// The cast is safe: libldap takes a non-const pointer, but does not write through it.
berval bytes_of(const std::string& text) { return {text.size(), const_cast<char*>(text.data())}; }

std::string_view text_of(const berval& bytes) { return {bytes.bv_val, bytes.bv_len}; }

std::string failure(std::string_view step, int code) {
  return fmt::format("the LDAP {} failed: {}", step, ldap_err2string(code));
}

std::expected<Connection, std::string> connect_and_bind(const LdapSettings& settings) {
  LDAP* ldap = nullptr;
  if (const int code = ldap_initialize(&ldap, settings.url.c_str()); code != LDAP_SUCCESS) {
    return std::unexpected(failure("connection", code));
  }
  Connection connection(ldap);
  const int version = LDAP_VERSION3;
  const int never_follow_aliases = LDAP_DEREF_NEVER;
  const timeval timeout = {.tv_sec = std::chrono::ceil<std::chrono::seconds>(kLookupTimeout).count()};
  ldap_set_option(ldap, LDAP_OPT_PROTOCOL_VERSION, &version);
  ldap_set_option(ldap, LDAP_OPT_DEREF, &never_follow_aliases);
  ldap_set_option(ldap, LDAP_OPT_REFERRALS, LDAP_OPT_OFF);
  ldap_set_option(ldap, LDAP_OPT_NETWORK_TIMEOUT, &timeout);
  ldap_set_option(ldap, LDAP_OPT_TIMEOUT, &timeout);
  if (settings.skip_certificate_check) {
    const int never = LDAP_OPT_X_TLS_NEVER;
    const int as_client = 0;
    ldap_set_option(ldap, LDAP_OPT_X_TLS_REQUIRE_CERT, &never);
    ldap_set_option(ldap, LDAP_OPT_X_TLS_NEWCTX, &as_client);
  }

  berval password = bytes_of(settings.bind_password);
  const int code =
      ldap_sasl_bind_s(ldap, settings.bind_user.c_str(), LDAP_SASL_SIMPLE, &password, nullptr, nullptr, nullptr);
  if (code != LDAP_SUCCESS) return std::unexpected(failure(code == LDAP_SERVER_DOWN ? "connection" : "bind", code));
  return connection;
}

std::string filter_for(const LdapSettings& settings, const std::string& user) {
  berval name = bytes_of(user);
  berval escaped{};
  check(ldap_bv2escaped_filter_value(&name, &escaped) == 0, "there is memory to escape a name");
  std::string filter = absl::StrReplaceAll(settings.filter, {{"%s", std::string(text_of(escaped))}});
  ldap_memfree(escaped.bv_val);
  return filter;
}

std::optional<std::string> leading_common_name(berval& text) {
  LDAPDN dn = nullptr;
  if (ldap_bv2dn(&text, &dn, LDAP_DN_FORMAT_LDAP) != LDAP_SUCCESS || dn == nullptr) return std::nullopt;
  const LDAPAVA& first = *dn[0][0];
  std::optional<std::string> name;
  if (lower_case(text_of(first.la_attr)) == "cn") name = text_of(first.la_value);
  ldap_dnfree(dn);
  return name;
}

}  // namespace

Groups ldap_groups(const LdapSettings& settings, const std::string& user) {
  const auto connection = connect_and_bind(settings);
  if (!connection) return std::unexpected(connection.error());
  LDAP* ldap = connection->get();

  std::vector<char*> attributes(settings.attributes.size() + 1);
  std::ranges::transform(settings.attributes, attributes.begin(), [](const auto& a) { return bytes_of(a).bv_val; });
  LDAPMessage* found = nullptr;
  const int code =
      ldap_search_ext_s(ldap, settings.base_dn.c_str(), LDAP_SCOPE_SUBTREE, filter_for(settings, user).c_str(),
                        attributes.data(), 0, nullptr, nullptr, nullptr, LDAP_NO_LIMIT, &found);
  const Reply reply(found);
  if (code != LDAP_SUCCESS) return std::unexpected(failure("search", code));

  std::vector<std::string> groups = {user};
  for (LDAPMessage* entry = ldap_first_entry(ldap, found); entry != nullptr; entry = ldap_next_entry(ldap, entry)) {
    berval** memberships = ldap_get_values_len(ldap, entry, settings.group_attribute.c_str());
    for (berval** value = memberships; value != nullptr && *value != nullptr; ++value) {
      if (auto name = leading_common_name(**value)) groups.push_back(std::move(*name));
    }
    ldap_value_free_len(memberships);
  }
  return groups;
}

}  // namespace alicorn::directory
