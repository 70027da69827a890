#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/state/pod.h"

namespace alicorn::engine {

// Says when each bind may be sent of the members that were placed together. A bind cannot be undone, so all that is
// likely to fail comes first: every member's volumes and devices, and then the binds of members that have been refused
// before.
class GroupStarts {
 public:
  using Pods = std::vector<Pod*>;
  struct Member {
    Pod* pod;
    bool needs_preparing;
  };

  // These three return the members whose binds may now be sent.
  Pods begin(std::span<const Member> members);
  Pods prepared(const Pod& pod);
  Pods bound(const Pod& pod);

  bool has(const Pod& pod) const { return by_pod_.contains(&pod); }
  // The pod will not be bound there after all, which ends its start. Returns the others that are not known to be bound.
  Pods abandon(const Pod& pod);

 private:
  struct Start {
    Pods members;  // Some may have gone since. Only those in `by_pod_` are valid.
    Pods unsent;
    std::size_t preparing = 0;
    std::size_t refused_before = 0;  // And not bound yet.
  };

  static Pods take_sendable(Start& start);

  absl::flat_hash_map<const Pod*, std::shared_ptr<Start>> by_pod_;  // The members that are not bound yet.
};

}  // namespace alicorn::engine
