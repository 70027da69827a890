#include "webhook/upkeep.h"

#include <spdlog/spdlog.h>

#include <chrono>
#include <map>
#include <string>

#include "webhook/registration.h"
#include "webhook/secret.h"

namespace alicorn::webhook {
namespace {

constexpr int kMostRaces = 10;

std::expected<Authorities, Setback> keep_authorities(const ObjectStore& store, const Address& address, Instant now) {
  const kube::Resource resource = {
      .plural = "secrets", .namespace_name = address.namespace_name, .name = std::string(kSecretName)};
  const auto secret = store.get(resource);
  if (!secret) return std::unexpected(secret.error());

  Authorities authorities =
      renew_authorities(authorities_in(*secret), now, [now](Instant expires) { return make_authority(now, expires); });
  if (const boost::json::object renewed = with_authorities(*secret, authorities); renewed != *secret) {
    if (const auto stored = store.update(resource, renewed); !stored) return std::unexpected(stored.error());
    spdlog::info("Renewed the certificate authorities in {}.", resource.label());
  }
  return authorities;
}

Upkeep::Outcome keep_registered(const ObjectStore& store, Registration registration, const boost::json::object& present,
                                const Address& address, const Authorities& authorities) {
  const boost::json::object wanted = repaired(registration, present, address, bundle_of(authorities));
  if (wanted == present) return {};
  const kube::Resource resource = resource_of(registration);
  const auto stored = present.empty() ? store.create(resource, wanted) : store.update(resource, wanted);
  if (!stored) return std::unexpected(stored.error());
  spdlog::info("{} {}.", present.empty() ? "Created" : "Updated", resource.label());
  return {};
}

}  // namespace

Upkeep::Outcome Upkeep::run(const ObjectStore& store, const Address& address) {
  for (int races = 1;; ++races) {
    Outcome outcome = attempt(store, address);
    if (outcome || outcome.error().kind != Setback::Kind::Raced || races == kMostRaces) return outcome;
  }
}

Upkeep::Outcome Upkeep::attempt(const ObjectStore& store, const Address& address) {
  // These are read before the Secret. If another replica then rotates it and registers the result, our write
  // conflicts, and cannot bring the old authorities back.
  std::map<Registration, boost::json::object> registered;
  for (const Registration registration : kRegistrations) {
    auto found = store.find(resource_of(registration));
    if (!found) return std::unexpected(found.error());
    registered[registration] = *std::move(found);
  }

  const Instant now = std::chrono::system_clock::now();
  const auto authorities = keep_authorities(store, address, now);
  if (!authorities) return std::unexpected(authorities.error());
  if (Outcome shown = renew_certificate(*authorities, address, now); !shown) return shown;

  for (const auto& [registration, present] : registered) {
    if (Outcome kept = keep_registered(store, registration, present, address, *authorities); !kept) return kept;
  }
  certificate_.registered(*authorities);
  return {};
}

Upkeep::Outcome Upkeep::renew_certificate(const Authorities& authorities, const Address& address, Instant now) {
  const auto identity = certificate_.renew(authorities, address.hosts(), now);
  if (!identity) return {};
  Outcome shown = present_(*identity);
  if (shown) {
    spdlog::info("Issued a new server certificate.");
  } else {
    certificate_.discard();
  }
  return shown;
}

}  // namespace alicorn::webhook
