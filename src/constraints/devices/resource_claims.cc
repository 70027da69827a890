#include "constraints/devices/resource_claims.h"

#include <algorithm>

namespace alicorn::constraints {

void ResourceClaims::seen(const std::shared_ptr<const ResourceClaimSpec>& spec) {
  edit(spec->key, [&](ResourceClaim& claim) {
    const bool is_another = claim.spec && claim.spec->uid != spec->uid;
    if (is_another) claim.requests = {};
    if (spec->allocation || is_another) claim.assumed = nullptr;
    claim.spec = spec;
    claim.last_list = list_;
  });
}

void ResourceClaims::gone(const std::string& key) {
  edit(key, [](ResourceClaim& claim) {
    claim.spec = nullptr;
    claim.assumed = nullptr;
    claim.requests = {};
  });
}

std::vector<std::string> ResourceClaims::unlisted() const {
  std::vector<std::string> keys;
  for (const auto& [key, claim] : claims_) {
    if (claim.spec && claim.last_list != list_) keys.push_back(key);
  }
  std::ranges::sort(keys);
  return keys;
}

void ResourceClaims::assume(const std::string& key, std::shared_ptr<const DeviceAllocation> allocation) {
  edit(key, [&](ResourceClaim& claim) { claim.assumed = std::move(allocation); });
}

void ResourceClaims::add_pods(const std::string& key, int pods) {
  edit(key, [&](ResourceClaim& claim) {
    if (pods < 0 && std::cmp_greater_equal(claim.pods, kMostConsumersOfClaim)) ++remote_gains_;
    claim.pods += pods;
    claim.had_pods = true;
    // The pod's own node is looked at again anyway.
    if (claim.pods == 0) note_freed(claim.uses, /*on_own_nodes=*/false);
  });
}

void ResourceClaims::mark_overdue(const std::string& key) {
  edit(key, [](ResourceClaim& claim) { claim.had_pods = false; });
}

void ResourceClaims::add_load(std::span<const DeviceUse> uses, int sign) {
  for (const auto& [device, load] : uses) device.attached().load.add(load, sign);
  if (sign < 0) note_freed(uses, /*on_own_nodes=*/false);
}

const ResourceClaim* ResourceClaims::find(const std::string& key) const {
  const auto found = claims_.find(key);
  return found == claims_.end() ? nullptr : &found->second;
}

const Requests& ResourceClaims::requests_of(const ResourceClaim& claim, std::uint64_t steps_per_selector) const {
  if (!claim.requests || claim.requests->steps_per_selector != steps_per_selector)
    claim.requests = selectors_.intern(*claim.spec->requests, steps_per_selector);
  return claim.requests;
}

const Device* ResourceClaims::device_named(const DeviceId& id) const {
  const DeviceState* state = states_.find(id);
  return state == nullptr ? nullptr : state->device;
}

// Takes the claim out of every load, edits it, and puts it back.
void ResourceClaims::edit(const std::string& key, absl::FunctionRef<void(ResourceClaim&)> change) {
  ResourceClaim& claim = claims_[key];
  const std::shared_ptr<const DeviceAllocation> before = claim.allocation();
  count(claim, -1);
  change(claim);
  const std::shared_ptr<const DeviceAllocation>& after = claim.allocation();
  if (before != after && (!before || !after || before->devices != after->devices)) {
    note_freed(std::exchange(claim.uses, {}), /*on_own_nodes=*/true);
    claim.had_pods = claim.pods != 0;
    for (const AllocatedDevice& result : after ? std::span(after->devices) : std::span<const AllocatedDevice>()) {
      if (!result.admin_access)
        claim.uses.push_back({states_.intern(result.device), load_of(result.is_share, result.consumed)});
    }
  }
  count(claim, 1);
  if (!claim.spec && !claim.assumed && claim.pods == 0) claims_.erase(key);
}

void ResourceClaims::count(const ResourceClaim& claim, int sign) {
  const bool is_releasing = claim.is_releasing();
  for (const auto& [device, load] : claim.uses) {
    device.attached().load.add(load, sign);
    if (is_releasing) device.attached().releasing.add(load, sign);
  }
}

void ResourceClaims::note_freed(std::span<const DeviceUse> uses, bool on_own_nodes) {
  for (const DeviceUse& use : uses) {
    const Device* device = use.device.attached().device;
    if (device == nullptr) continue;
    // A partition's counters may be shared with devices on other nodes.
    const std::string& node = device->spec->nodes.name;
    const auto spans_nodes = [&](const auto& draw) {
      return std::ranges::any_of(draw.first->draws,
                                 [&](const auto& other) { return other.first->spec->nodes.name != node; });
    };
    if (node.empty() || std::ranges::any_of(device->draws, spans_nodes)) {
      ++remote_gains_;
    } else if (on_own_nodes) {
      freed_nodes_.insert(node);
    }
  }
}

}  // namespace alicorn::constraints
