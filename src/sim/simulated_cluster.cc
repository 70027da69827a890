#include "sim/simulated_cluster.h"

#include <fmt/core.h>

#include <charconv>
#include <memory>
#include <utility>
#include <variant>

#include "base/check.h"
#include "base/overloaded.h"
#include "sim/gang.h"
#include "sim/placeholder.h"

namespace alicorn::sim {
namespace {

constexpr std::string_view kUidStem = "00000000-0000-4000-8000-";

}  // namespace

SimulatedCluster::SimulatedCluster(const std::vector<NodeSpec>& nodes, ClusterListener* listener)
    : listener_(listener) {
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

  auto owned = std::make_unique<LiveJob>(LiveJob{.job = std::move(job)});
  LiveJob& live = *owned;
  jobs_.emplace(live.job.id, std::move(owned));
  live.gang = gang_of(live.job);
  if (live.job.driver) {
    create_pod(live, Role::Driver, now);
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
                   [&](const FailPod& failure) { answer(failure.id, write(failure, now)); },
                   [&](const SetGroupPhase& update) {
                     answer(update.id, WriteOutcome::Refused);
                   },  // No simulated group is Volcano's.
                   [&](const MarkVictim& mark) { answer(mark.id, write(mark)); },
                   [&](const DeletePod& deletion) { answer(deletion.id, write(deletion, now)); },
                   [&](const CreatePlaceholder& create) { answer(create.id, write(create, now)); },
                   [](const PostEvent&) {}, [](const Milestone&) {},
                   [&](const LookUpGroups& lookup) {  // There is no directory, so a user is their own group.
                     facts_.emplace_back(GroupsLookedUp{lookup.user, std::vector{lookup.user}});
                   },
                   [](const WakeAt&) {}, [](const ReserveVolume&) { check(false, "no simulated pod has a claim"); },
                   [](const SelectNode&) { check(false, "no simulated pod has a claim"); }},
        effect);
  }
  drop_void_ends();
}

void SimulatedCluster::end_pods_due(Instant now) {
  while (!worker_ends_.empty() && next_pod_end() <= now) {
    const auto [at, number] = *worker_ends_.begin();
    LiveJob& live = *pods_.at(number).job;
    remove_pod(number, PodEnd::Finished, at);
    if (++live.workers_finished == live.job.workers) remove_job(live, PodEnd::Finished, at);
    drop_void_ends();
  }
}

std::vector<Fact> SimulatedCluster::take_facts() { return std::exchange(facts_, {}); }

Instant SimulatedCluster::next_pod_end() const { return worker_ends_.empty() ? kNever : worker_ends_.begin()->first; }

std::size_t SimulatedCluster::jobs_in(const std::string& namespace_name) const {
  const auto found = jobs_by_namespace_.find(namespace_name);
  return found == jobs_by_namespace_.end() ? 0 : found->second;
}

SimulatedCluster::PodNumber SimulatedCluster::number_of(const PodSpec& pod) {
  PodNumber number = 0;
  const std::string_view digits = std::string_view(pod.uid).substr(kUidStem.size());
  std::from_chars(digits.begin(), digits.end(), number, 16);
  return number;
}

std::string SimulatedCluster::next_uid() const { return fmt::format("{}{:012x}", kUidStem, next_pod_); }

void SimulatedCluster::add_pod(LiveJob& live, Role role, PodSpec spec) {
  live.pods.push_back(next_pod_);
  LivePod& pod = pods_[next_pod_++] = {.job = &live, .role = role};
  publish(pod, std::move(spec));
  if (listener_ != nullptr) listener_->pod_created(pod.spec, pod.spec->created);
}

void SimulatedCluster::create_pod(LiveJob& live, Role role, Instant now) {
  const Job& job = live.job;
  const bool is_driver = role == Role::Driver;
  const PodTemplate& pod = is_driver ? *job.driver : job.worker;
  PodSpec spec = {
      .uid = next_uid(),
      .namespace_name = job.namespace_name,
      .name = is_driver ? job.id + "-driver" : fmt::format("{}-worker-{}", job.id, ++live.workers_created),
      .created = now,
      .membership = Membership{.application_id = job.id, .queue = job.queue, .user = job.user, .gang = live.gang},
      .requests = pod.requests,
      .priority = job.priority,
      .node_filter = pod.node_filter,
      .bound_at = now};
  if (live.gang) spec.membership.edit().task_group = is_driver ? kDriverGroup : kWorkerGroup;
  spec.requests.edit()[kPods] = 1;
  add_pod(live, role, std::move(spec));
}

void SimulatedCluster::create_workers(LiveJob& live, Instant now) {
  for (int i = 0; i < live.job.workers; ++i) create_pod(live, Role::Worker, now);
}

void SimulatedCluster::publish(LivePod& pod, PodSpec spec) {
  spec.resource_version = std::to_string(++revision_);
  pod.spec = sharing_.share(std::move(spec));
  facts_.emplace_back(PodSeen{pod.spec});
}

void SimulatedCluster::remove_pod(PodNumber number, PodEnd end, Instant now) {
  const auto removed = pods_.extract(number);
  if (!removed) return;
  const PodSpec& pod = *removed.mapped().spec;
  if (listener_ != nullptr) listener_->pod_ended(pod, end, now);
  facts_.emplace_back(PodGone{pod.uid});
}

// The garbage collector takes its placeholders, and the first pod, which owns them, goes last.
void SimulatedCluster::remove_job(const LiveJob& live, PodEnd end, Instant now) {
  for (std::size_t i = 1; i <= live.pods.size(); ++i) remove_pod(live.pods[i % live.pods.size()], end, now);
  if (listener_ != nullptr) listener_->job_ended(live.job.id, end == PodEnd::Finished);
  --jobs_by_namespace_[live.job.namespace_name];
  jobs_.erase(jobs_.find(live.job.id));
}

void SimulatedCluster::drop_void_ends() {
  while (!worker_ends_.empty() && !pods_.contains(worker_ends_.begin()->second))
    worker_ends_.erase(worker_ends_.begin());
}

WriteOutcome SimulatedCluster::write(const Bind& bind, Instant now) {
  LivePod* pod = find(*bind.pod);
  if (pod == nullptr || !pod->spec->node_name.empty()) return WriteOutcome::Overtaken;
  PodSpec bound = *pod->spec;
  bound.node_name = bind.node;
  bound.bound_at = now;
  bound.waiting = {};
  if (bind.took_over) bound.membership.edit().took_over = bind.took_over;
  if (listener_ != nullptr) listener_->pod_started(bound, now);
  publish(*pod, std::move(bound));

  if (pod->role == Role::Worker) {
    worker_ends_.emplace(now + pod->job->job.worker_runs_for, number_of(*bind.pod));
  } else if (pod->role == Role::Driver) {
    create_workers(*pod->job, now);
  }
  return WriteOutcome::Landed;
}

WriteOutcome SimulatedCluster::write(const CreatePlaceholder& create, Instant now) {
  const auto found = jobs_.find(create.owner->membership->application_id);
  if (found == jobs_.end()) return WriteOutcome::Overtaken;
  LiveJob& live = *found->second;
  PodSpec spec = stored_placeholder(create, next_uid(), now);
  // A job's name may be one that no label could carry, and its groups leave their placement to the templates.
  spec.membership.edit().application_id = live.job.id;
  spec.node_filter = (spec.membership->task_group == kDriverGroup ? *live.job.driver : live.job.worker).node_filter;
  add_pod(live, Role::Placeholder, std::move(spec));
  return WriteOutcome::Landed;
}

WriteOutcome SimulatedCluster::write(const SetWaitingCondition& condition) {
  LivePod* pod = find_unchanged(*condition.pod);
  if (pod == nullptr) return WriteOutcome::Overtaken;
  PodSpec waiting = *condition.pod;
  waiting.waiting = condition.condition;
  publish(*pod, std::move(waiting));
  return WriteOutcome::Landed;
}

// The job's controller gives up at the first failure.
WriteOutcome SimulatedCluster::write(const FailPod& failure, Instant now) {
  const LivePod* pod = find_unchanged(*failure.pod);
  if (pod == nullptr) return WriteOutcome::Overtaken;
  remove_job(*pod->job, PodEnd::Abandoned, now);
  return WriteOutcome::Landed;
}

// No field of ours shows the condition, but the pod has a new version.
WriteOutcome SimulatedCluster::write(const MarkVictim& mark) {
  LivePod* pod = find(*mark.pod);
  if (pod == nullptr) return WriteOutcome::Overtaken;
  publish(*pod, *pod->spec);
  return WriteOutcome::Landed;
}

// The pod exits at once. Its job replaces a worker, but cannot go on without its driver.
WriteOutcome SimulatedCluster::write(const DeletePod& deletion, Instant now) {
  const LivePod* pod = find(*deletion.pod);
  if (pod == nullptr) return WriteOutcome::Overtaken;
  LiveJob& live = *pod->job;
  const Role role = pod->role;
  remove_pod(number_of(*deletion.pod), PodEnd::Deleted, now);
  if (role == Role::Driver) remove_job(live, PodEnd::Abandoned, now);
  if (role == Role::Worker) create_pod(live, Role::Worker, now);
  return WriteOutcome::Landed;
}

SimulatedCluster::LivePod* SimulatedCluster::find(const PodSpec& pod) {
  const auto found = pods_.find(number_of(pod));
  return found == pods_.end() ? nullptr : &found->second;
}

SimulatedCluster::LivePod* SimulatedCluster::find_unchanged(const PodSpec& pod) {
  LivePod* found = find(pod);
  return found != nullptr && found->spec->resource_version == pod.resource_version ? found : nullptr;
}

}  // namespace alicorn::sim
