#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "model/pod_group.h"

namespace alicorn {

// A batch Job whose pods belong to a group, or that declares a limit on their run time. Other Jobs are of no interest.
struct JobSpec {
  std::string namespace_name;
  std::string name;

  std::optional<PodGroupKey> group;
  std::int64_t wanted = 0;  // The pods that it runs at once from now on.
  std::int64_t succeeded = 0;

  std::optional<Duration> run_limit;
  Instant deadline = kNever;  // When activeDeadlineSeconds ends it. That counts from the Job's start, and not a pod's.
  std::vector<std::string> warnings;  // One for each limit that cannot be read.

  bool operator==(const JobSpec&) const = default;
};

}  // namespace alicorn
