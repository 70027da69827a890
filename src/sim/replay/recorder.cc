#include "sim/replay/recorder.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <tuple>
#include <utility>

namespace alicorn::sim {
namespace {

std::vector<JobProblem> commonest(const std::map<std::string, JobProblem>& by_queue) {
  constexpr std::size_t kMostProblems = 5;
  std::vector<JobProblem> problems;
  problems.reserve(by_queue.size());
  for (const auto& [queue, problem] : by_queue) problems.push_back(problem);
  std::ranges::stable_sort(problems, std::greater(), &JobProblem::jobs);
  problems.resize(std::min(problems.size(), kMostProblems));
  return problems;
}

std::map<std::string, double> capacity_of(const std::vector<NodeSpec>& nodes) {
  std::map<std::string, double> capacity;
  for (const NodeSpec& node : nodes) {
    for (const auto& [resource, amount] : node.capacity) {
      if (amount > 0) capacity[resource] += static_cast<double>(amount);
    }
  }
  return capacity;
}

}  // namespace

void Recorder::job_submitted(const Job& job, Instant now) {
  ++jobs_.submitted;
  live_[job.id] = {.ticket = job_times_.submitted(job, changed_at(now)),
                   .gang_members_to_start = job.is_gang() ? job.minimum() : 0,
                   .gpu_part = job.gpu_part};
}

void Recorder::pod_created(const PodSpecPtr& pod, Instant now) {
  changed_at(now);
  LiveJob& job = live_.at(pod->membership->application_id);
  if (job.queue == nullptr) {
    job.unqueued.push_back(pod);
  } else {
    job.queue->change_waiting(*pod, 1, last_change_);
  }
}

void Recorder::pod_started(const PodSpec& pod, Instant now) {
  const Duration at = changed_at(now);
  LiveJob& job = live_.at(pod.membership->application_id);
  job.queue->change_waiting(pod, -1, at);
  job.queue->change_running(pod, job.gpu_part, 1, at);
  if (pod.membership->placeholder) {
    for (const auto& [resource, amount] : *pod.requests) held_[resource].add(amount, at);
    return;
  }
  job.queue->add_wait(now - pod.created);
  if (--job.gang_members_to_start == 0) job.queue->add_gang_start(at - job.ticket.submit);
  if (job.gang_members_to_start <= 0 && !std::exchange(job.started, true)) job_times_.started(job.ticket, at);
}

void Recorder::pod_ended(const PodSpec& pod, PodEnd end, Instant now) {
  const Duration at = changed_at(now);
  const LiveJob& job = live_.at(pod.membership->application_id);
  QueueRecorder* queue = job.queue;
  if (queue == nullptr) return;
  if (pod.node_name.empty()) {
    queue->change_waiting(pod, -1, at);
    if (!pod.membership->placeholder) queue->count(&QueueOutcome::pods_never_started);
    return;
  }
  queue->change_running(pod, job.gpu_part, -1, at);
  if (pod.membership->placeholder) {
    for (const auto& [resource, amount] : *pod.requests) held_[resource].add(-amount, at);
  } else if (end != PodEnd::Finished) {
    if (end == PodEnd::Deleted) queue->count(&QueueOutcome::preempted_pods);
    queue->add_work_lost(pod, job.gpu_part, now - pod.bound_at);
  }
}

void Recorder::gang_broken(const Job& job, std::span<const PodSpecPtr> finished) {
  LiveJob& live = live_.at(job.id);
  live.queue->count(&QueueOutcome::gang_restarts);
  for (const PodSpecPtr& worker : finished) live.queue->add_work_lost(*worker, job.gpu_part, job.worker_runs_for);
  if (live.gang_members_to_start > 0) live.gang_members_to_start = job.minimum();
}

void Recorder::job_ended(const std::string& id, bool succeeded) {
  const auto ended = live_.extract(id);
  if (ended.mapped().rejected) return;
  ++(succeeded ? jobs_.finished : jobs_.failed);
  if (succeeded) job_times_.finished(ended.mapped().ticket, last_change_);
}

void Recorder::note(const Record& record) {
  using enum RecordDetail;
  const auto with_job = [this](const SharedText& id, const auto& act) {
    if (const auto found = live_.find(id.string()); found != live_.end()) act(found->second);
  };
  switch (record.detail) {
    case QueueGuaranteed: root_.descendant(record.object.string()).set_guarantee(*record.resources); break;
    case QueueApplication:
      if (record.change != RecordChange::Add) break;
      with_job(record.reference,
               [&](LiveJob& job) { enqueue(job, root_.descendant(record.object.string()), record.at - start_); });
      break;
    case ApplicationRejected: with_job(record.object, [&](LiveJob& job) { reject(job, record); }); break;
    case ApplicationResuming:
    case ApplicationFailing:
      with_job(record.object, [](LiveJob& job) { job.queue->count(&QueueOutcome::gangs_timed_out); });
      break;
    default: break;
  }
}

std::vector<JobProblem> Recorder::unfinished() const {
  std::map<std::string, JobProblem> by_queue;
  for (const auto& [id, job] : live_) {
    JobProblem& problem = by_queue[job.queue == nullptr ? "" : job.queue->path()];
    const bool is_first =
        problem.jobs++ == 0 ||
        std::tie(job.ticket.submit, id) < std::tie(live_.at(problem.first_job).ticket.submit, problem.first_job);
    if (is_first) problem.first_job = id;
  }
  return commonest(by_queue);
}

ReplayOutcome Recorder::finish(const std::vector<NodeSpec>& nodes, Instant end) {
  ReplayOutcome outcome = {.makespan = end - start_, .jobs = jobs_, .rejections = commonest(rejections_)};
  job_times_.finish(outcome);
  root_.finish(outcome.makespan, outcome.queues);
  const QueueOutcome& root = outcome.queues.front();
  for (const auto& [resource, capacity] : capacity_of(nodes)) {
    const Series* used = find_value(root.used, resource);
    const double* lost = find_value(root.work_lost, resource);
    outcome.resources.push_back({.name = resource,
                                 .capacity = capacity,
                                 .used = used == nullptr ? Gauge().finish(outcome.makespan) : *used,
                                 .held = held_[resource].finish(outcome.makespan).integral,
                                 .work_lost = lost == nullptr ? 0 : *lost});
  }
  return outcome;
}

void Recorder::enqueue(LiveJob& job, QueueRecorder& queue, Duration now) {
  if (job.queue != nullptr) return;
  job.queue = &queue;
  queue.count(&QueueOutcome::jobs);
  if (job.gang_members_to_start > 0) queue.count(&QueueOutcome::gangs);
  for (const PodSpecPtr& pod : std::exchange(job.unqueued, {})) queue.change_waiting(*pod, 1, now);
}

// A rejected job has a record for each of its pods, but counts once.
void Recorder::reject(LiveJob& job, const Record& record) {
  if (job.queue != nullptr || std::exchange(job.rejected, true)) return;
  ++jobs_.rejected;
  JobProblem& problem = rejections_[job.unqueued.front()->membership->queue];
  if (problem.jobs++ == 0) problem = {.first_job = record.object.string(), .jobs = 1, .cause = record.message.string()};
}

}  // namespace alicorn::sim
