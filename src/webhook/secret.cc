#include "webhook/secret.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <cstddef>
#include <string>

#include "webhook/json_fields.h"

namespace alicorn::webhook {
namespace {

std::string certificate_entry(std::size_t index) { return fmt::format("cacert{}.pem", index + 1); }
std::string key_entry(std::size_t index) { return fmt::format("cakey{}.pem", index + 1); }

std::string entry_of(const boost::json::object& secret, std::string_view name) {
  const boost::json::value* data = secret.if_contains("data");
  const boost::json::value* entry =
      data != nullptr && data->is_object() ? data->get_object().if_contains(name) : nullptr;
  std::string bytes;
  if (entry != nullptr && entry->is_string()) absl::Base64Unescape(entry->get_string().c_str(), &bytes);
  return bytes;
}

}  // namespace

StoredAuthorities authorities_in(const boost::json::object& secret) {
  StoredAuthorities stored;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    stored[i] = read_authority(entry_of(secret, certificate_entry(i)), entry_of(secret, key_entry(i)));
  }
  return stored;
}

boost::json::object with_authorities(boost::json::object secret, const Authorities& authorities) {
  const StoredAuthorities stored = authorities_in(secret);
  boost::json::object& data = object_at(secret, "data");
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (stored[i] && stored[i]->certificate == authorities[i].certificate) continue;
    data[certificate_entry(i)] = absl::Base64Escape(authorities[i].certificate);
    data[key_entry(i)] = absl::Base64Escape(authorities[i].key);
  }
  return secret;
}

}  // namespace alicorn::webhook
