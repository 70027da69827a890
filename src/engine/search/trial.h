#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "engine/state/node.h"
#include "engine/state/queue.h"

namespace alicorn::engine {

// The state with some pods added and removed. It changes nothing.
class Trial {
 public:
  void add(const Pod& pod, const Node& node);
  void remove(const Pod& victim);
  void restore(const Pod& victim);

  const constraints::Trial& arrivals() const { return arrivals_; }
  // Whether it is removed, or will soon have gone anyway.
  bool lacks(const Pod& pod) const { return pod.frees_room() || removed_.contains(&pod); }

  // At once, with the pods that are leaving still there.
  Resources free_now(const Node& node) const;
  Total load_now(const QuotaUsage& quota, const ResourceName& resource) const;

  // Once they have gone.
  Total free_soon(const Node& node, const ResourceName& resource) const;
  bool fits_soon(const Resources& size, const Node& node) const;
  Total load_soon(const QuotaUsage& quota, const ResourceName& resource) const;
  // The arrivals, and the departures from one node.
  constraints::Trial moves_soon(const Node& node) const;

 private:
  Total change_in(const void* holder, const ResourceName& resource) const;

  absl::flat_hash_map<const void*, Resources> changes_;  // By node or ledger.
  absl::flat_hash_set<const Pod*> removed_;
  constraints::Trial arrivals_;
};

}  // namespace alicorn::engine
