#include "certificates/secret.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <cstddef>
#include <string>

#include "kube/json_fields.h"

namespace alicorn::certificates {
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

StoredAuthorities authorities_in(const boost::json::object& secret) {
  StoredAuthorities stored;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    stored[i] = read_authority(entry_of(secret, certificate_entry(i)), entry_of(secret, key_entry(i)));
  }
  return stored;
}

boost::json::object with_authorities(boost::json::object secret, const Authorities& authorities) {
  const StoredAuthorities stored = authorities_in(secret);
  boost::json::object& data = kube::object_at(secret, "data");
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (stored[i] && stored[i]->certificate == authorities[i].certificate) continue;
    data[certificate_entry(i)] = absl::Base64Escape(authorities[i].certificate);
    data[key_entry(i)] = absl::Base64Escape(authorities[i].key);
  }
  return secret;
}

}  // namespace

std::expected<Authorities, kube::SyncError> reconcile_authorities(const kube::ObjectStore& store,
                                                                  const kube::Resource& secret, Instant now,
                                                                  std::string_view bundle_entry) {
  const auto present = store.get(secret);
  if (!present) return std::unexpected(present.error());

  Authorities authorities =
      renew_authorities(authorities_in(*present), now, [now](Instant expires) { return make_authority(now, expires); });
  boost::json::object renewed = with_authorities(*present, authorities);
  if (!bundle_entry.empty())
    kube::object_at(renewed, "data")[bundle_entry] = absl::Base64Escape(bundle_of(authorities));
  if (renewed != *present) {
    if (const auto stored = store.update(secret, renewed); !stored) return std::unexpected(stored.error());
    spdlog::info("Renewed the certificate authorities in {}.", secret.label());
  }
  return authorities;
}

}  // namespace alicorn::certificates
