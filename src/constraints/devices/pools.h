#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/listed.h"
#include "constraints/devices/device_use.h"
#include "constraints/node_filters.h"

namespace alicorn::constraints {

// One of a pool's sets of shared counters, and the devices that draw on it.
struct SharedCounters {
  const CounterSet* budget = nullptr;
  std::vector<std::pair<const Device*, const CounterSet*>> draws;
};

struct Device {
  const DeviceSpec* spec = nullptr;
  DeviceHandle state;
  NodeFilter nodes;  // Set if a selector says which nodes can use it.
  std::vector<std::pair<const SharedCounters*, const CounterSet*>> draws;
  std::size_t number = 0;  // Never that of an earlier device, unless Pools::numbering() has changed.
  bool is_usable = false;  // Its pool is complete and valid.
};

// The devices that one node can reach, in the order of driver, pool and slice.
struct NodeDevices {
  std::vector<const Device*> devices;
  bool has_unusable_pool = false;
  bool has_partial_devices = false;  // Some can be shared, or are partitions.
};

// The nodes for which something has changed.
struct ChangedNodes {
  absl::btree_set<std::string> names;
  bool all = false;

  void add(const DeviceNodes& nodes) { nodes.name.empty() ? void(all = true) : void(names.insert(nodes.name)); }
};

// Puts ResourceSlices together into pools, and knows which devices each node can reach.
class Pools {
 public:
  Pools(NodeFilters& filters, Interner<DeviceId, DeviceState>& states) : filters_(filters), states_(states) {}

  // These take effect at the next rebuild(), so that a pool whose slices all change is put together once.
  void seen(const std::shared_ptr<const ResourceSliceSpec>& slice);
  void gone(const std::string& key);
  Listed<std::string, ResourceSliceSpec>& slices() { return slices_; }
  const Listed<std::string, ResourceSliceSpec>& slices() const { return slices_; }
  ChangedNodes rebuild();

  void node_changed(NodeId node) { by_node_.erase(node); }
  const NodeDevices& of(NodeId node) const;
  bool reaches(const Device& device, NodeId node) const;
  bool empty() const { return pools_.empty(); }
  std::uint64_t numbering() const { return numbering_; }

  // Stops at the first device that passes the test.
  template <typename Test>
  bool any_device(Test test) const {
    return std::ranges::any_of(pools_,
                               [&](const auto& pool) { return std::ranges::any_of(pool.second.devices, test); });
  }

  template <typename Visit>
  void for_each_filter(Visit visit) const {
    for (const auto& [key, pool] : pools_) {
      for (const Reach& reach : pool.reach) {
        if (reach.filter) visit(reach.filter);
      }
    }
  }

 private:
  using PoolKey = std::pair<std::string, std::string>;  // The driver, and the pool's name.
  using Slices = std::vector<std::shared_ptr<const ResourceSliceSpec>>;
  struct Reach {
    const DeviceNodes* nodes;
    NodeFilter filter;
  };
  struct Pool {
    absl::btree_map<std::string, std::shared_ptr<const ResourceSliceSpec>> published;  // By name.
    Slices newest;                                                                     // What the rest points into.
    std::deque<Device> devices;
    std::deque<SharedCounters> counters;
    std::vector<Reach> reach;  // Each once.
    bool is_usable = false;
  };

  void build(const PoolKey& key, Pool& pool);
  void add_devices(const ResourceSliceSpec& slice, Pool& pool);
  void add_reach(const DeviceNodes& nodes, Pool& pool);
  static bool link_counters(Pool& pool);
  void file(const PoolKey& key, const Pool& pool, bool is_added, ChangedNodes& changed);
  NodeFilter filter_of(const DeviceNodes& nodes);
  bool reaches(const DeviceNodes& nodes, const NodeFilter& filter, NodeId node) const;
  void renumber_if_sparse();

  NodeFilters& filters_;
  Interner<DeviceId, DeviceState>& states_;
  Listed<std::string, ResourceSliceSpec> slices_;
  std::map<PoolKey, Pool> pools_;
  absl::btree_set<PoolKey> outdated_;
  // The pools by the node that they name, and under the empty name those that other nodes may reach.
  absl::flat_hash_map<std::string, absl::btree_map<PoolKey, const Pool*>> by_name_;
  mutable absl::node_hash_map<NodeId, NodeDevices> by_node_;
  std::size_t device_count_ = 0;
  std::size_t next_number_ = 0;
  std::uint64_t numbering_ = 0;
};

}  // namespace alicorn::constraints
