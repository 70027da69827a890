#pragma once

#include <cstdint>

#include "sim/workloads/workload.h"

namespace alicorn::sim {

// Both ends are included.
struct Range {
  std::int64_t least = 0;
  std::int64_t most = 0;
};

// Jobs of one kind, which come one after another. Their times are whole seconds, as in Kubernetes.
struct JobStream {
  Job job;  // Its id is the prefix of each job's id.
  std::int64_t count = 1;
  Duration start{};
  Duration every{};
  bool regular = false;  // If false, `every` is the mean interval of a Poisson process.
  Range workers;
  Range run_seconds;
  Range limit_seconds;  // Zero for none.
};

// Appends the stream's jobs, which depend on nothing but the stream and the seed. Returns false if they go on past
// kLongestTime.
bool draw_jobs(const JobStream& stream, std::uint64_t seed, Jobs& jobs);

}  // namespace alicorn::sim
