#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <string>
#include <vector>

#include "constraints/node_set.h"
#include "model/volume_needs.h"

namespace alicorn::constraints {

struct PodConstraints;

// The volumes that a trial's pods would be promised, so that two members of a gang never count on the same one.
class TrialVolumes {
 public:
  struct Promise {
    std::string volume;  // Empty if one is provisioned for `node`.
    NodeId node{};
    int pods = 0;
  };

  void promise(const PodConstraints& pod, NodeId node, std::vector<VolumeChoice> choices);
  void withdraw(const PodConstraints& pod);

  const Promise* promise_for(const std::string& claim) const;
  bool has_promised(const std::string& volume) const { return volumes_.contains(volume); }

  std::size_t moves_applied = 0;

 private:
  absl::flat_hash_map<const PodConstraints*, std::vector<VolumeChoice>> by_pod_;
  absl::flat_hash_map<std::string, Promise> by_claim_;
  absl::flat_hash_set<std::string> volumes_;
};

}  // namespace alicorn::constraints
