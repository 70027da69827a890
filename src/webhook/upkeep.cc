#include "webhook/upkeep.h"

#include <spdlog/spdlog.h>

#include <chrono>
#include <map>
#include <string>
#include <utility>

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

// Gives the object as it is now stored.
ObjectStore::Outcome keep_registered(const ObjectStore& store, Registration registration,
                                     const boost::json::object& present, const boost::json::object& wanted) {
  if (wanted == present) return present;
  const kube::Resource resource = resource_of(registration);
  auto stored = present.empty() ? store.create(resource, wanted) : store.update(resource, wanted);
  if (stored && *stored != present) spdlog::info("{} {}.", present.empty() ? "Created" : "Updated", resource.label());
  return stored;
}

}  // namespace

Upkeep::Outcome Upkeep::run(const ObjectStore& store, const Address& address, const AdmissionSettings& settings) {
  for (int races = 1;; ++races) {
    Outcome outcome = attempt(store, address, settings);
    if (outcome || outcome.error().kind != Setback::Kind::Raced || races == kMostRaces) return outcome;
  }
}

Upkeep::Outcome Upkeep::attempt(const ObjectStore& store, const Address& address, const AdmissionSettings& settings) {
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

  const std::string bundle = bundle_of(*authorities);
  const auto repair = [&](Registration registration, const boost::json::object& present) {
    return keep_registered(store, registration, present, repaired(registration, present, address, settings, bundle));
  };
  for (auto& [registration, present] : registered) {
    auto stored = repair(registration, present);
    // The hook that fails closed comes, or goes, as soon as a write has shown whether conditions are kept.
    if (stored && keeps_match_conditions(*stored) != keeps_match_conditions(present))
      stored = repair(registration, *stored);
    if (!stored) return std::unexpected(stored.error());
    present = *std::move(stored);
  }
  if (!keeps_match_conditions(registered[Registration::Validating]) && !std::exchange(warned_of_open_hooks_, true)) {
    spdlog::warn(
        "The API server drops matchConditions, so users can be forged while no replica answers. Upgrade "
        "Kubernetes to 1.28 or later.");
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
