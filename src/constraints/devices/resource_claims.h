#pragma once

#include <absl/container/node_hash_map.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "constraints/devices/selectors.h"

namespace alicorn::constraints {

// The record lasts while the claim exists, has been given devices, or is used by a pod on a node.
struct ResourceClaim {
  std::shared_ptr<const ResourceClaimSpec> spec;    // Null if the watch does not show it.
  std::shared_ptr<const DeviceAllocation> assumed;  // Our decision, until the watch shows an allocation.
  mutable Requests requests;    // Null until a pod waits for it. It keeps the verdicts of its selectors.
  std::vector<DeviceUse> uses;  // Those of allocation().
  int pods = 0;                 // On nodes, or about to be.
  bool had_pods = false;        // And they have not been gone for too long.
  std::uint32_t last_list = 0;

  const std::shared_ptr<const DeviceAllocation>& allocation() const {
    return spec && spec->allocation ? spec->allocation : assumed;
  }
  // Whether its devices come free once its pods have gone.
  bool is_freed_with_pods() const { return !spec || std::ranges::all_of(spec->consumers, &ClaimConsumer::is_pod); }
  // Its pods have gone, and the controller manager has yet to free its devices.
  bool is_releasing() const { return pods == 0 && had_pods && !uses.empty() && is_freed_with_pods(); }
};

// The ResourceClaims, and the load that they put on each device.
class ResourceClaims {
 public:
  ResourceClaims(Interner<DeviceId, DeviceState>& states, Selectors& selectors)
      : states_(states), selectors_(selectors) {}

  void seen(const std::shared_ptr<const ResourceClaimSpec>& spec);
  void gone(const std::string& key);
  void list_started() { ++list_; }
  // Sorted. Those that a list which ended now would drop.
  std::vector<std::string> unlisted() const;

  // Null takes a decision back.
  void assume(const std::string& key, std::shared_ptr<const DeviceAllocation> allocation);
  void add_pods(const std::string& key, int pods);
  // The claim's devices should have been freed by now, so nobody counts on them any more.
  void mark_overdue(const std::string& key);
  // For devices that are kept for a pod whose victims have yet to go.
  void add_load(std::span<const DeviceUse> uses, int sign);

  const ResourceClaim* find(const std::string& key) const;
  // For a claim with a spec.
  const Requests& requests_of(const ResourceClaim& claim, std::uint64_t steps_per_selector) const;
  const Device* device_named(const DeviceId& id) const;
  const absl::node_hash_map<std::string, ResourceClaim>& all() const { return claims_; }

  // The nodes whose own devices have come free, or will, since the last call.
  absl::btree_set<std::string> take_freed_nodes() { return std::exchange(freed_nodes_, {}); }
  // Counts the other events after which a claim may be served where it could not be before.
  std::uint64_t remote_gains() const { return remote_gains_; }

 private:
  void edit(const std::string& key, absl::FunctionRef<void(ResourceClaim&)> change);
  static void count(const ResourceClaim& claim, int sign);
  void note_freed(std::span<const DeviceUse> uses, bool on_own_nodes);

  Interner<DeviceId, DeviceState>& states_;
  Selectors& selectors_;
  absl::node_hash_map<std::string, ResourceClaim> claims_;
  absl::btree_set<std::string> freed_nodes_;
  std::uint64_t remote_gains_ = 0;
  std::uint32_t list_ = 0;
};

}  // namespace alicorn::constraints
