#include "sim/simulated_cluster.h"

#include <fmt/core.h>

#include <memory>
#include <utility>
#include <variant>

#include "base/check.h"
#include "base/overloaded.h"

namespace alicorn::sim {

SimulatedCluster::SimulatedCluster(const std::vector<NodeSpec>& nodes) {
  for (const NodeSpec& node : nodes) facts_.emplace_back(NodeSeen{std::make_shared<const NodeSpec>(node)});
  for (const Source source : kSources) facts_.emplace_back(Synced{source});
}

void SimulatedCluster::submit(Job job, Instant now) {
  check(job.workers > 0 && !jobs_.contains(job.id), "a job has no workers, or the id of another");
  if (!jobs_by_namespace_.contains(job.namespace_name)) {
    NamespaceSpec created = {.name = job.namespace_name, .uid = "namespace-" + job.namespace_name};
    facts_.emplace_back(NamespaceSeen{std::make_shared<const NamespaceSpec>(std::move(created))});
  }
  ++jobs_by_namespace_[job.namespace_name];

  LiveJob& live = jobs_[job.id];
  live.job = std::move(job);
  if (live.job.driver) {
    live.driver_uid = create_pod(live.job, "driver", *live.job.driver, now);
  } else {
    create_workers(live, now);
  }
}

void SimulatedCluster::carry_out(const Effects& effects, Instant now) {
  const auto answer = [this](WriteId id, WriteOutcome outcome) { facts_.emplace_back(WriteEnded{id, outcome}); };
  for (const Effect& effect : effects) {
    std::visit(
        Overloaded{[&](const Bind& bind) { answer(bind.id, write(bind, now)); },
                   [&](const SetWaitingCondition& condition) { answer(condition.id, write(condition)); },
                   [&](const FailPod& failure) { answer(failure.id, write(failure)); },
                   [&](const MarkVictim& mark) { answer(mark.id, write(mark)); },
                   [&](const DeletePod& deletion) { answer(deletion.id, write(deletion, now)); },
                   [](const CreatePlaceholder&) { check(false, "no simulated job has a gang"); },
                   [](const PostEvent&) {},
                   [&](const LookUpGroups& lookup) {  // There is no directory, so a user is their own group.
                     facts_.emplace_back(GroupsLookedUp{lookup.user, std::vector{lookup.user}});
                   },
                   [](const WakeAt&) {}, [](const ReserveVolume&) { check(false, "no simulated pod has a claim"); },
                   [](const SelectNode&) { check(false, "no simulated pod has a claim"); }},
        effect);
  }
}

void SimulatedCluster::end_pods_due(Instant now) {
  while (!worker_ends_.empty() && next_pod_end() <= now) {
    const std::string uid = std::move(worker_ends_.extract(worker_ends_.begin()).mapped());
    const auto pod = pods_.find(uid);
    if (pod == pods_.end()) continue;
    const std::string job_id = pod->second->membership.application_id;
    remove_pod(uid);
    std::set<std::string>& workers = jobs_.at(job_id).worker_uids;
    workers.erase(uid);
    if (workers.empty()) remove_job(job_id);
  }
}

std::vector<Fact> SimulatedCluster::take_facts() { return std::exchange(facts_, {}); }

Instant SimulatedCluster::next_pod_end() const { return worker_ends_.empty() ? kNever : worker_ends_.begin()->first; }

std::size_t SimulatedCluster::jobs_in(const std::string& namespace_name) const {
  const auto found = jobs_by_namespace_.find(namespace_name);
  return found == jobs_by_namespace_.end() ? 0 : found->second;
}

std::string SimulatedCluster::create_pod(const Job& job, const std::string& role, const PodTemplate& pod, Instant now) {
  std::string uid = fmt::format("00000000-0000-4000-8000-{:012x}", revision_);
  PodSpec spec = {.uid = uid,
                  .namespace_name = job.namespace_name,
                  .name = fmt::format("{}-{}", job.id, role),
                  .created = now,
                  .membership = {.application_id = job.id, .queue = job.queue, .user = job.user},
                  .requests = pod.requests,
                  .node_filter = pod.node_filter,
                  .bound_at = now};
  spec.requests[kPods] = 1;
  publish(std::move(spec));
  return uid;
}

void SimulatedCluster::create_worker(LiveJob& live, Instant now) {
  live.worker_uids.insert(create_pod(live.job, fmt::format("worker-{}", ++live.workers_created), live.job.worker, now));
}

void SimulatedCluster::create_workers(LiveJob& live, Instant now) {
  for (int i = 0; i < live.job.workers; ++i) create_worker(live, now);
}

void SimulatedCluster::publish(PodSpec pod) {
  pod.resource_version = std::to_string(++revision_);
  const auto published = std::make_shared<const PodSpec>(std::move(pod));
  pods_[published->uid] = published;
  facts_.emplace_back(PodSeen{published});
}

void SimulatedCluster::remove_pod(const std::string& uid) {
  if (pods_.erase(uid) > 0) facts_.emplace_back(PodGone{uid});
}

void SimulatedCluster::remove_job(const std::string& id) {
  const LiveJob live = std::move(jobs_.extract(id).mapped());
  for (const std::string& uid : live.worker_uids) remove_pod(uid);
  remove_pod(live.driver_uid);
  --jobs_by_namespace_[live.job.namespace_name];
}

WriteOutcome SimulatedCluster::write(const Bind& bind, Instant now) {
  const auto found = pods_.find(bind.pod->uid);
  if (found == pods_.end() || !found->second->node_name.empty()) return WriteOutcome::Overtaken;
  PodSpec bound = *found->second;
  bound.node_name = bind.node;
  bound.bound_at = now;
  bound.waiting = {};
  LiveJob& live = jobs_.at(bound.membership.application_id);
  publish(std::move(bound));

  if (bind.pod->uid == live.driver_uid) {
    create_workers(live, now);
  } else {
    worker_ends_.emplace(now + live.job.worker_runs_for, bind.pod->uid);
  }
  return WriteOutcome::Landed;
}

WriteOutcome SimulatedCluster::write(const SetWaitingCondition& condition) {
  if (!is_current(*condition.pod)) return WriteOutcome::Overtaken;
  PodSpec waiting = *condition.pod;
  waiting.waiting = condition.condition;
  publish(std::move(waiting));
  return WriteOutcome::Landed;
}

// The job's controller gives up at the first failure.
WriteOutcome SimulatedCluster::write(const FailPod& failure) {
  if (!is_current(*failure.pod)) return WriteOutcome::Overtaken;
  remove_job(failure.pod->membership.application_id);
  return WriteOutcome::Landed;
}

// No field of ours shows the condition, but the pod has a new version.
WriteOutcome SimulatedCluster::write(const MarkVictim& mark) {
  const auto found = pods_.find(mark.pod->uid);
  if (found == pods_.end()) return WriteOutcome::Overtaken;
  publish(*found->second);
  return WriteOutcome::Landed;
}

// The pod exits at once. Its job replaces a worker, but cannot go on without its driver.
WriteOutcome SimulatedCluster::write(const DeletePod& deletion, Instant now) {
  const PodSpec& pod = *deletion.pod;
  if (!pods_.contains(pod.uid)) return WriteOutcome::Overtaken;
  LiveJob& live = jobs_.at(pod.membership.application_id);
  if (pod.uid == live.driver_uid) {
    remove_job(pod.membership.application_id);
  } else {
    remove_pod(pod.uid);
    live.worker_uids.erase(pod.uid);
    create_worker(live, now);
  }
  return WriteOutcome::Landed;
}

bool SimulatedCluster::is_current(const PodSpec& pod) const {
  const auto found = pods_.find(pod.uid);
  return found != pods_.end() && found->second->resource_version == pod.resource_version;
}

}  // namespace alicorn::sim
