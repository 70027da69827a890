#include "constraints/devices/pools.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <ranges>
#include <string_view>

namespace alicorn::constraints {

void Pools::seen(const std::shared_ptr<const ResourceSliceSpec>& slice) {
  const ResourceSliceSpec* before = slices_.find(slice->key);
  if (before == nullptr || *before != *slice) {
    gone(slice->key);
    const PoolKey key{slice->driver, slice->pool};
    pools_[key].published[slice->key] = slice;
    outdated_.insert(key);
    slices_.seen(slice->key, slice);
  } else {
    slices_.seen(slice->key, slices_.share(slice->key));  // The pool points into the older copy.
  }
}

void Pools::gone(const std::string& key) {
  const ResourceSliceSpec* slice = slices_.find(key);
  if (slice == nullptr) return;
  const PoolKey pool{slice->driver, slice->pool};
  outdated_.insert(pool);
  pools_.at(pool).published.erase(key);
  slices_.gone(key);
}

ChangedNodes Pools::rebuild() {
  ChangedNodes changed;
  for (const PoolKey& key : std::exchange(outdated_, {})) {
    Pool& pool = pools_.at(key);
    file(key, pool, /*is_added=*/false, changed);
    device_count_ -= pool.devices.size();
    for (const Device& device : pool.devices) device.state.attached().device = nullptr;
    pool = {.published = std::move(pool.published)};
    if (pool.published.empty()) {
      pools_.erase(key);
      continue;
    }
    build(key, pool);
    device_count_ += pool.devices.size();
    file(key, pool, /*is_added=*/true, changed);
  }
  if (changed.all) by_node_.clear();
  for (const std::string& name : changed.names) {
    if (const std::optional<NodeId> node = filters_.labels().id_of(name)) by_node_.erase(*node);
  }
  renumber_if_sparse();
  return changed;
}

void Pools::build(const PoolKey& key, Pool& pool) {
  const auto slices = std::views::values(pool.published);
  const auto generation_of = [](const auto& slice) { return slice->generation; };
  const std::int64_t newest = generation_of(*std::ranges::max_element(slices, {}, generation_of));
  for (const auto& slice : slices) {
    if (slice->generation != newest) continue;
    pool.newest.push_back(slice);
    add_devices(*slice, pool);
  }
  absl::flat_hash_set<std::string_view> names;
  for (Device& device : pool.devices) {
    names.insert(device.spec->name);
    device.state = states_.intern(DeviceId{.driver = key.first, .pool = key.second, .name = device.spec->name});
    device.state.attached().device = &device;
  }
  const bool is_complete = std::ssize(pool.newest) == pool.newest.front()->slices_in_pool;
  pool.is_usable = link_counters(pool) && is_complete && names.size() == pool.devices.size();
  for (Device& device : pool.devices) device.is_usable = pool.is_usable;
}

void Pools::add_devices(const ResourceSliceSpec& slice, Pool& pool) {
  // A slice without devices still says which nodes an incomplete pool bears on.
  if (slice.nodes != DeviceNodes()) add_reach(slice.nodes, pool);
  for (const DeviceSpec& device : slice.devices) {
    add_reach(device.nodes, pool);
    pool.devices.push_back({.spec = &device, .nodes = filter_of(device.nodes), .number = next_number_++});
  }
}

void Pools::add_reach(const DeviceNodes& nodes, Pool& pool) {
  const auto is_same = [&](const Reach& known) { return *known.nodes == nodes; };
  // Neighbours mostly agree, and a repeat further on costs only a second look.
  if (pool.reach.empty() || !is_same(pool.reach.back())) pool.reach.push_back({&nodes, filter_of(nodes)});
}

// A device names a set in its own slice, or since Kubernetes 1.35 the only one of that name in the pool.
bool Pools::link_counters(Pool& pool) {
  absl::flat_hash_map<std::pair<const ResourceSliceSpec*, std::string_view>, SharedCounters*> sets;
  for (const auto& slice : pool.newest) {
    for (const CounterSet& budget : slice->counter_sets) {
      SharedCounters* set = &pool.counters.emplace_back(SharedCounters{.budget = &budget});
      sets[{slice.get(), budget.name}] = set;
      if (const auto [entry, is_new] = sets.try_emplace({nullptr, budget.name}, set); !is_new) entry->second = nullptr;
    }
  }
  const auto link = [&](const ResourceSliceSpec& slice, Device& device, const CounterSet& draw) {
    const auto own = sets.find({&slice, draw.name});
    SharedCounters* set = own != sets.end() ? own->second : sets[{nullptr, draw.name}];
    const auto is_budgeted = [&](const auto& counter) { return set->budget->counters.contains(counter.first); };
    if (set == nullptr || !std::ranges::all_of(draw.counters, is_budgeted)) return false;
    set->draws.emplace_back(&device, &draw);
    device.draws.emplace_back(set, &draw);
    return true;
  };
  auto device = pool.devices.begin();
  for (const auto& slice : pool.newest) {
    for (const DeviceSpec& spec : slice->devices) {
      if (!std::ranges::all_of(spec.consumes, [&](const CounterSet& draw) { return link(*slice, *device, draw); }))
        return false;
      ++device;
    }
  }
  return true;
}

void Pools::file(const PoolKey& key, const Pool& pool, bool is_added, ChangedNodes& changed) {
  for (const Reach& reach : pool.reach) {
    changed.add(*reach.nodes);
    auto& pools = by_name_[reach.nodes->name];
    is_added ? void(pools[key] = &pool) : void(pools.erase(key));
    if (pools.empty()) by_name_.erase(reach.nodes->name);
  }
}

NodeFilter Pools::filter_of(const DeviceNodes& nodes) {
  return nodes.selector ? filters_.intern({.affinity = std::vector{*nodes.selector}}) : NodeFilter();
}

const NodeDevices& Pools::of(NodeId node) const {
  const auto [entry, is_new] = by_node_.try_emplace(node);
  NodeDevices& found = entry->second;
  const NodeSpec* spec = filters_.spec_of(node);
  if (!is_new || spec == nullptr) return found;

  absl::btree_map<PoolKey, const Pool*> pools;
  const auto is_reached = [&](const Reach& reach) { return reaches(*reach.nodes, reach.filter, node); };
  for (const std::string& name : {spec->name, std::string()}) {
    const auto filed = by_name_.find(name);
    if (filed == by_name_.end()) continue;
    for (const auto& [key, pool] : filed->second) {
      if (std::ranges::any_of(pool->reach, is_reached)) pools[key] = pool;
    }
  }
  for (const auto& [key, pool] : pools) {
    found.has_unusable_pool |= !pool->is_usable;
    for (const Device& device : pool->devices) {
      if (!device.spec->is_supported || !reaches(device, node)) continue;
      found.devices.push_back(&device);
      found.has_partial_devices |= device.spec->allows_multiple_allocations || !device.draws.empty();
    }
  }
  return found;
}

bool Pools::reaches(const Device& device, NodeId node) const { return reaches(device.spec->nodes, device.nodes, node); }

bool Pools::reaches(const DeviceNodes& nodes, const NodeFilter& filter, NodeId node) const {
  if (filter) return filters_.evaluate(filter).matching.contains(node);
  const NodeSpec* spec = filters_.spec_of(node);
  return nodes.name.empty() || (spec != nullptr && spec->name == nodes.name);
}

// Selectors keep their verdicts by number, and would otherwise grow with every change to a slice.
void Pools::renumber_if_sparse() {
  constexpr std::size_t kSpare = 4096;
  if (next_number_ <= (4 * device_count_) + kSpare) return;
  ++numbering_;
  next_number_ = 0;
  for (auto& [key, pool] : pools_) {
    for (Device& device : pool.devices) device.number = next_number_++;
  }
}

}  // namespace alicorn::constraints
