#include "webhook/reconciler.h"

#include <spdlog/spdlog.h>

#include <chrono>
#include <map>
#include <string>
#include <utility>

#include "certificates/secret.h"
#include "webhook/registration.h"

namespace alicorn::webhook {
namespace {

constexpr int kMostConflicts = 10;
// YuniKorn's webhook uses the same Secret, and each reads what the other wrote.
constexpr const char* kSecretName = "admission-controller-secrets";

// Returns the object as it is now stored.
kube::ObjectStore::Outcome reconcile_registration(const kube::ObjectStore& store, Registration registration,
                                                  const boost::json::object& present,
                                                  const boost::json::object& wanted) {
  if (wanted == present) return present;
  const kube::Resource resource = resource_of(registration);
  auto stored = present.empty() ? store.create(resource, wanted) : store.update(resource, wanted);
  if (stored && *stored != present) spdlog::info("{} {}.", present.empty() ? "Created" : "Updated", resource.label());
  return stored;
}

}  // namespace

Reconciler::Outcome Reconciler::run(const kube::ObjectStore& store, const Address& address,
                                    const AdmissionSettings& settings) {
  for (int conflicts = 1;; ++conflicts) {
    Outcome outcome = attempt(store, address, settings);
    if (outcome || outcome.error().kind != kube::SyncError::Kind::Conflict || conflicts == kMostConflicts)
      return outcome;
  }
}

Reconciler::Outcome Reconciler::attempt(const kube::ObjectStore& store, const Address& address,
                                        const AdmissionSettings& settings) {
  // The registrations are read before the Secret. If another replica then rotates the Secret and registers the result,
  // our write conflicts, and cannot bring the old authorities back.
  std::map<Registration, boost::json::object> registered;
  for (const Registration registration : kRegistrations) {
    auto found = store.find(resource_of(registration));
    if (!found) return std::unexpected(found.error());
    registered[registration] = *std::move(found);
  }

  const Instant now = std::chrono::system_clock::now();
  const auto authorities = certificates::reconcile_authorities(
      store, {.plural = "secrets", .namespace_name = address.namespace_name, .name = kSecretName}, now);
  if (!authorities) return std::unexpected(authorities.error());
  if (Outcome shown = renew_certificate(*authorities, address, now); !shown) return shown;

  const std::string bundle = bundle_of(*authorities);
  const auto repair = [&](Registration registration, const boost::json::object& present) {
    return reconcile_registration(store, registration, present,
                                  repaired(registration, present, address, settings, bundle));
  };
  for (auto& [registration, present] : registered) {
    auto stored = repair(registration, present);
    // The hook that fails closed is added or removed as soon as a write has shown whether conditions are kept.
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

Reconciler::Outcome Reconciler::renew_certificate(const certificates::Authorities& authorities, const Address& address,
                                                  Instant now) {
  const auto identity = certificate_.renew(authorities, address.hosts(), now);
  if (!identity) return {};
  Outcome shown = install_(*identity);
  if (shown) {
    spdlog::info("Issued a new server certificate.");
  } else {
    certificate_.discard();
  }
  return shown;
}

}  // namespace alicorn::webhook
