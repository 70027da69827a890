#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "engine/state/group_objects.h"
#include "engine/state/pod.h"

namespace alicorn::engine {

// Joins the limits of pods with those of their Jobs, since either may be seen first.
class RunLimits {
 public:
  explicit RunLimits(const GroupObjects& objects) : objects_(objects) {}

  // Sets the pod's limit and deadline. A placeholder has those of the pod that declared its gang. Once a pod has a
  // node they can only fall, or it could put a planned start off at will, and would never be late.
  void apply_to(Pod& pod) const;
  bool is_outdated(const Pod& pod) const;

  void add(Pod& pod);
  void remove(const Pod& pod);
  std::vector<Pod*> pods_of_job(const std::string& namespace_name, const std::string& name) const;
  const JobSpec* job_of(const PodSpec& pod) const;

 private:
  std::pair<Duration, Instant> limit_and_deadline_of(const Pod& pod) const;

  const GroupObjects& objects_;
  absl::flat_hash_map<std::pair<std::string, std::string>, absl::btree_map<std::uint64_t, Pod*>> pods_by_job_;
};

}  // namespace alicorn::engine
