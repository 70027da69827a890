#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/job.h"
#include "sim/replay/outcome.h"

namespace alicorn::sim {

// Records how long whole jobs wait and take.
class JobRecorder {
 public:
  // What the caller keeps for a job until it ends.
  struct Ticket {
    std::size_t number = 0;
    Duration submit{};
    Duration runs_for{};
  };

  explicit JobRecorder(bool keeps_times) : keeps_times_(keeps_times) {}

  Ticket submitted(const Job& job, Duration now);
  void started(const Ticket& job, Duration now);
  void finished(const Ticket& job, Duration now);

  void finish(ReplayOutcome& outcome);

 private:
  bool keeps_times_;
  std::vector<JobTimes> times_;
  std::optional<Duration> longest_wait_;
  double slowdowns_ = 0;
  std::int64_t finished_ = 0;
};

}  // namespace alicorn::sim
