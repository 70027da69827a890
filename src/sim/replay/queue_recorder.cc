#include "sim/replay/queue_recorder.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "sim/shared_gpus.h"
#include "sim/workloads/workload.h"

namespace alicorn::sim {
namespace {

bool has_gpu_part(const PodSpec& pod) { return !pod.devices->claims.empty(); }

Series in_whole_gpus(Series parts) {
  for (double& mean : parts.means) mean /= kPartsOfGpu;
  parts.peak /= kPartsOfGpu;
  parts.integral /= kPartsOfGpu;
  return parts;
}

void move_to_end(std::vector<Duration>& from, std::vector<Duration>& to) {
  const std::vector<Duration> moved = std::exchange(from, {});
  to.insert(to.end(), moved.begin(), moved.end());
}

}  // namespace

QueueRecorder::QueueRecorder(std::string path, QueueRecorder* parent)
    : outcome_{.path = std::move(path)}, parent_(parent) {}

QueueRecorder& QueueRecorder::descendant(const std::string& path) {
  if (path.size() <= outcome_.path.size()) return *this;
  const std::string level = path.substr(0, path.find('.', outcome_.path.size() + 1));
  return children_.try_emplace(level, level, this).first->second.descendant(path);
}

void QueueRecorder::count(std::int64_t QueueOutcome::* counter) {
  ++(outcome_.*counter);
  if (parent_ != nullptr) parent_->count(counter);
}

void QueueRecorder::change_waiting(const PodSpec& pod, int pods, Duration now) {
  advance_to(now);
  for (const auto& [resource, amount] : *pod.requests) waiting_for_[resource] += pods;
  if (has_gpu_part(pod)) waiting_for_[kGpuResource] += pods;
  if (!pod.membership->placeholder) waiting_pods_.add(pods, now);
  if (parent_ != nullptr) parent_->change_waiting(pod, pods, now);
}

void QueueRecorder::change_running(const PodSpec& pod, int gpu_part, int pods, Duration now) {
  advance_to(now);
  for (const auto& [resource, amount] : *pod.requests) used_[resource].add(Total{amount} * pods, now);
  if (has_gpu_part(pod)) {
    used_[kGpuResource].add(pods, now);
    gpu_parts_.add(Total{gpu_part} * pods, now);
  } else if (const Amount* gpus = find_value(*pod.requests, kGpuResource)) {
    gpu_parts_.add(Total{*gpus} * kPartsOfGpu * pods, now);
  }
  if (parent_ != nullptr) parent_->change_running(pod, gpu_part, pods, now);
}

void QueueRecorder::add_work_lost(const PodSpec& pod, int gpu_part, Duration ran_for) {
  for (const auto& [resource, amount] : *pod.requests) {
    outcome_.work_lost[resource] += static_cast<double>(amount) * seconds_in(ran_for);
  }
  if (has_gpu_part(pod)) outcome_.work_lost[kGpuResource] += seconds_in(ran_for) * gpu_part / kPartsOfGpu;
  if (parent_ != nullptr) parent_->add_work_lost(pod, gpu_part, ran_for);
}

void QueueRecorder::finish(Duration end, std::vector<QueueOutcome>& outcomes) {
  const std::size_t place = outcomes.size();
  outcomes.emplace_back();
  for (auto& [path, child] : children_) {
    if (child.outcome_.jobs > 0) child.finish(end, outcomes);
  }

  advance_to(end);
  outcome_.is_leaf = children_.empty();
  outcome_.pods_started = std::ssize(waits_);
  outcome_.pods_never_started += static_cast<std::int64_t>(waiting_pods_.value());
  outcome_.wait = percentiles_of(waits_);
  outcome_.gangs_started = std::ssize(gang_starts_);
  outcome_.gang_start = percentiles_of(gang_starts_);
  outcome_.waiting_pods = waiting_pods_.finish(end);
  for (auto [resource, gauge] : used_) outcome_.used[resource] = gauge.finish(end);
  if (used_.contains(kGpuResource)) outcome_.used[kGpuResource] = in_whole_gpus(gpu_parts_.finish(end));
  outcomes[place] = std::move(outcome_);
  if (parent_ == nullptr) return;
  move_to_end(waits_, parent_->waits_);
  move_to_end(gang_starts_, parent_->gang_starts_);
}

// A queue is not below its guarantee once it has reached that of any one resource that it waits for.
bool QueueRecorder::waits_below_guarantee() const {
  bool waits = false;
  for (const auto& [resource, guaranteed] : outcome_.guaranteed) {
    const std::int64_t* waiting = find_value(waiting_for_, resource);
    if (waiting == nullptr || *waiting == 0) continue;
    const Gauge* used = find_value(used_, resource);
    if ((used == nullptr ? 0 : used->value()) >= guaranteed) return false;
    waits = true;
  }
  return waits;
}

void QueueRecorder::advance_to(Duration now) {
  if (now > since_ && waits_below_guarantee()) outcome_.below_guarantee += now - since_;
  since_ = now;
}

}  // namespace alicorn::sim
