#include "sim/replay/job_recorder.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace alicorn::sim {

JobRecorder::Ticket JobRecorder::submitted(const Job& job, Duration now) {
  const Ticket ticket = {.number = times_.size(), .submit = now, .runs_for = job.worker_runs_for};
  if (keeps_times_) times_.push_back({.id = job.id, .submit = now});
  return ticket;
}

void JobRecorder::started(const Ticket& job, Duration now) {
  longest_wait_ = std::max(longest_wait_.value_or(Duration()), now - job.submit);
  if (keeps_times_) times_[job.number].start = now;
}

void JobRecorder::finished(const Ticket& job, Duration now) {
  // The usual bound, without which the shortest jobs would decide the mean.
  constexpr Duration kShortestRun = std::chrono::seconds(10);
  slowdowns_ += std::max(1.0, seconds_in(now - job.submit) / seconds_in(std::max(job.runs_for, kShortestRun)));
  ++finished_;
  if (keeps_times_) times_[job.number].end = now;
}

void JobRecorder::finish(ReplayOutcome& outcome) {
  if (finished_ > 0) outcome.mean_bounded_slowdown = slowdowns_ / static_cast<double>(finished_);
  outcome.longest_wait = longest_wait_;
  outcome.job_times = std::move(times_);
}

}  // namespace alicorn::sim
