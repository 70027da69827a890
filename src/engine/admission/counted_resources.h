#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <string>

#include "model/node.h"
#include "model/pod.h"

namespace alicorn::engine {

// The resource names that totals may have. Each slows every sum that it enters, and meters keep it for good, but a pod
// can make up any number. So beyond those that nodes list, each namespace may bring only a few.
class CountedResources {
 public:
  // Returns whether the node is the first to list some name.
  bool add_names_of(const NodeSpec& node);

  // The same pod, if all that it asks for is counted. Otherwise a copy without the rest, which is refused if it waits.
  PodSpecPtr limited(const PodSpecPtr& pod);

 private:
  bool may_bring(const PodSpec& pod, std::size_t new_names) const;

  absl::flat_hash_set<std::string> names_ = {kVcore, kMemory, kPods};
  absl::flat_hash_set<std::string> listed_;  // Those of `names_` that a node has listed.
  absl::flat_hash_map<std::string, std::size_t> brought_by_namespace_;
  std::size_t brought_ = 0;
};

}  // namespace alicorn::engine
