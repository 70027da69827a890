#include "harness/laws/naive_devices.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "cel/selector.h"
#include "harness/laws/naive_rules.h"

namespace alicorn::test {
namespace {

struct Published {
  DeviceId id;
  const DeviceSpec* spec;
  const ResourceSliceSpec* slice;
  bool is_pool_complete;
};

std::vector<Published> newest_devices(const TestDevices& devices) {
  std::vector<Published> published;
  const auto slices = devices.all<ResourceSliceSpec>();
  for (const auto& slice : slices) {
    const auto is_newer = [&](const auto& other) {
      return other->pool == slice->pool && other->generation > slice->generation;
    };
    const auto is_beside = [&](const auto& other) {
      return other->pool == slice->pool && other->generation == slice->generation;
    };
    if (std::ranges::any_of(slices, is_newer)) continue;
    for (const DeviceSpec& device : slice->devices) {
      published.push_back({{slice->driver, slice->pool, device.name},
                           &device,
                           slice.get(),
                           std::ranges::count_if(slices, is_beside) == slice->slices_in_pool});
    }
  }
  return published;
}

// Unset for an error.
std::optional<bool> cel_selects(const std::vector<std::string>& expressions, const Published& device) {
  cel::Device variable(device.id.driver, device.spec->allows_multiple_allocations);
  for (const auto& [key, value] : device.spec->attributes) {
    const std::string name = key.substr(key.find('/') + 1);
    if (const auto* text = std::get_if<std::string>(&value)) variable.add_attribute(device.id.driver, name, *text);
    if (const auto* number = std::get_if<std::int64_t>(&value)) variable.add_attribute(device.id.driver, name, *number);
  }
  for (const std::string& expression : expressions) {
    const auto matches = cel::Selector::compile(expression).value().evaluate(variable, 1000).matches;
    if (matches != true) return matches ? std::optional(false) : std::nullopt;
  }
  return true;
}

struct ExhaustiveDevices {
  const TestDevices& devices;
  const std::vector<DeviceRequests>& claims;
  std::vector<Published> reached;
  std::vector<std::pair<std::size_t, const Published*>> picks;  // With the claim.
  std::vector<AllocatedDevice> results;

  static std::optional<AllocatedDevice> result_for(const DeviceAlternative& request, const Published& device) {
    AllocatedDevice result{.device = device.id,
                           .admin_access = request.admin_access,
                           .is_share = device.spec->allows_multiple_allocations};
    const DeviceCapacity* memory = find_value(device.spec->capacity, "memory");
    if (memory == nullptr) return request.capacity.empty() ? std::optional(result) : std::nullopt;
    Amount amount = request.capacity.empty() ? memory->value : request.capacity.begin()->second;
    while (result.is_share && !request.capacity.empty() && amount % memory->step.value_or(1) != 0) amount += 1000;
    result.consumed = {{"memory", amount}};
    return amount <= memory->value ? std::optional(result) : std::nullopt;
  }

  bool keeps_constraints(std::size_t claim) const {
    std::set<const Published*> whole;
    for (const auto& [owner, device] : picks) {
      if (owner == claim && !device->spec->allows_multiple_allocations && !whole.insert(device).second) return false;
    }
    return std::ranges::all_of(claims[claim].constraints, [&](const DeviceConstraint& constraint) {
      std::vector<DeviceAttribute> values;
      for (const auto& [owner, device] : picks) {
        if (owner == claim && !device->spec->attributes.contains(constraint.attribute)) return false;
        if (owner == claim) values.push_back(device->spec->attributes.at(constraint.attribute));
      }
      return std::set(values.begin(), values.end()).size() == (constraint.distinct ? values.size() : 1);
    });
  }

  // Empty if `All` cannot be served.
  std::vector<const Published*> matching(const DeviceAlternative& request) const {
    std::vector<std::string> selectors = devices.find<DeviceClassSpec>(request.device_class)->selectors;
    selectors.insert(selectors.end(), request.selectors.begin(), request.selectors.end());
    std::vector<const Published*> found;
    for (const Published& device : reached) {
      const std::optional<bool> selected = device.is_pool_complete ? cel_selects(selectors, device) : std::nullopt;
      if (!selected && request.takes_all) return {};
      if (selected == true && result_for(request, device)) found.push_back(&device);
    }
    return found;
  }

  bool serves_with(std::size_t claim, std::size_t index, const DeviceAlternative& request, unsigned set,
                   const std::vector<const Published*>& found) {
    const std::size_t before = picks.size();
    bool is_tolerated = true;
    for (std::size_t i = 0; i < found.size(); ++i) {
      if ((set >> i & 1U) == 0) continue;
      picks.emplace_back(claim, found[i]);
      results.push_back(*result_for(request, *found[i]));
      is_tolerated &= found[i]->spec->taints.empty() || !request.tolerations.empty();
    }
    const bool serves_all = is_tolerated && keeps_constraints(claim) &&
                            naively_has_room_for(devices, results, "", /*counts_capacity=*/true) &&
                            serves(claim, index + 1);
    picks.resize(before);
    results.resize(before);
    return serves_all;
  }

  bool serves(std::size_t claim, std::size_t index) {
    if (claim == claims.size()) return true;
    if (index == claims[claim].requests.size()) return serves(claim + 1, 0);
    for (const DeviceAlternative& request : claims[claim].requests[index]) {
      const std::vector<const Published*> found = matching(request);
      const std::int64_t count = request.takes_all ? std::ssize(found) : request.count;
      for (unsigned set = 1; set < 1U << found.size(); ++set) {
        if (std::popcount(set) == count && serves_with(claim, index, request, set, found)) return true;
      }
    }
    return false;
  }
};

bool keeps_counters(const Published& device, const std::vector<Published>& published,
                    const std::multimap<DeviceId, AllocatedDevice>& uses) {
  return std::ranges::all_of(device.spec->consumes, [&](const CounterSet& draw) {
    return std::ranges::all_of(draw.counters, [&](const auto& counter) {
      Amount drawn = 0;
      for (const Published& other : published) {
        const bool shares_set = other.slice == device.slice && !other.spec->consumes.empty() &&
                                other.spec->consumes.front().name == draw.name;
        const Amount* amount = shares_set ? find_value(other.spec->consumes.front().counters, counter.first) : nullptr;
        if (amount != nullptr && uses.contains(other.id)) drawn += *amount;
      }
      return drawn <=
             std::ranges::find(device.slice->counter_sets, draw.name, &CounterSet::name)->counters.at(counter.first);
    });
  });
}

}  // namespace

bool naively_has_room_for(const TestDevices& devices, const std::vector<AllocatedDevice>& results,
                          const std::string& own_claim, bool counts_capacity) {
  std::multimap<DeviceId, AllocatedDevice> uses;
  const auto add = [&](const std::vector<AllocatedDevice>& more) {
    for (const AllocatedDevice& result : more) uses.emplace(result.device, result);
  };
  add(results);
  for (const auto& claim : devices.all<ResourceClaimSpec>()) {
    if (claim->allocation && claim->key != own_claim) add(claim->allocation->devices);
  }
  std::erase_if(uses, [](const auto& use) { return use.second.admin_access; });
  const std::vector<Published> published = newest_devices(devices);
  return std::ranges::all_of(results, [&](const AllocatedDevice& result) {
    if (result.admin_access) return true;
    Amount consumed = 0;
    for (auto [use, end] = uses.equal_range(result.device); use != end; ++use) {
      if (!use->second.is_share && uses.count(result.device) > 1) return false;
      if (use->second.is_share && !use->second.consumed.empty()) consumed += use->second.consumed.begin()->second;
    }
    const auto device = std::ranges::find(published, result.device, &Published::id);
    if (!counts_capacity || device == published.end()) return true;
    const DeviceCapacity* memory = find_value(device->spec->capacity, "memory");
    return (memory == nullptr || consumed <= memory->value) && keeps_counters(*device, published, uses);
  });
}

bool naively_serves(const TestDevices& devices, const std::vector<DeviceRequests>& claims, const NodeSpec& node) {
  ExhaustiveDevices search{.devices = devices, .claims = claims};
  for (const Published& device : newest_devices(devices)) {
    const DeviceNodes& nodes = device.spec->nodes;
    const bool is_reached =
        nodes.selector ? any_holds(std::vector{*nodes.selector}, node) : nodes.name.empty() || nodes.name == node.name;
    if (is_reached && (device.spec->is_supported || !device.is_pool_complete)) search.reached.push_back(device);
  }
  return search.serves(0, 0);
}

}  // namespace alicorn::test
