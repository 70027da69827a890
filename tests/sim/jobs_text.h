#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "sim/replay/series.h"
#include "sim/workloads/workload.h"

namespace alicorn::sim {

inline std::vector<std::string> jobs_text(const Jobs& jobs) {
  std::vector<std::string> lines;
  lines.reserve(jobs.submissions.size());
  for (const Submission& job : jobs.submissions) {
    const Job& common = jobs.templates.at(job.job_template);
    std::string size;
    for (const auto& [resource, amount] : *common.worker.requests) size += fmt::format("{}={} ", resource, amount);
    lines.push_back(fmt::format("{} at {}s of {} in {}: {} x {}for {}s, limit {}s", job.id, seconds_in(job.at),
                                common.user.name, common.queue, job.workers, size, seconds_in(job.worker_runs_for),
                                seconds_in(job.limit)));
  }
  return lines;
}

}  // namespace alicorn::sim
