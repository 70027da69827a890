#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>

#include "config/review/load_file.h"
#include "sim/replay/replay.h"
#include "sim/workloads/read_workload.h"

namespace alicorn::sim {

inline ReplayOutcome audited_replay(std::string_view workload, std::string_view queue_file,
                                    ReplayOptions options = {}) {
  options.after_step = [](const Engine& engine, Duration, const JobCounts&) {
    ASSERT_THAT(engine.audit(), testing::IsEmpty());
  };
  return replay(read_workload(workload).value(), load_file(queue_file).value().configuration, options);
}

inline const QueueOutcome& queue_in(const ReplayOutcome& outcome, const std::string& path) {
  return outcome.queues.at(std::ranges::find(outcome.queues, path, &QueueOutcome::path) - outcome.queues.begin());
}

inline auto fates_in(const ReplayOutcome& outcome) {
  return std::tuple(outcome.jobs.finished, outcome.jobs.failed, outcome.jobs.rejected, outcome.jobs.unfinished());
}

}  // namespace alicorn::sim
