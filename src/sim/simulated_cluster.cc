#include "sim/simulated_cluster.h"

#include <fmt/core.h>

#include <charconv>
#include <memory>
#include <utility>
#include <variant>

#include "base/check.h"
#include "base/overloaded.h"
#include "sim/gang.h"
#include "sim/job_objects.h"
#include "sim/placeholder.h"
#include "sim/shared_gpus.h"
#include "sim/workloads/workload.h"

namespace alicorn::sim {

SimulatedCluster::SimulatedCluster(const std::vector<NodeSpec>& nodes, ClusterListener* listener, Gpus gpus)
    : listener_(listener), gpus_(gpus) {
  if (gpus == Gpus::Shared) {
    facts_ = nodes_with_shared_gpus(nodes);
  } else {
    for (const NodeSpec& node : nodes) facts_.emplace_back(NodeSeen{std::make_shared<const NodeSpec>(node)});
  }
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
  if (listener_ != nullptr) listener_->job_submitted(live.job, now);
  if (live.job.pod_group) facts_.emplace_back(PodGroupSeen{pod_group_of(live.job)});
  start_run(live, now);
}

void SimulatedCluster::carry_out(const Effects& effects, Instant now) {
  const auto answer = [this](WriteId id, WriteOutcome outcome) { facts_.emplace_back(WriteEnded{id, outcome}); };
  for (const Effect& effect : effects) {
    std::visit(
        Overloaded{
            [&](const Bind& bind) { answer(bind.id, write(bind, now)); },
            [&](const SetWaitingCondition& condition) { answer(condition.id, write(condition)); },
            [&](const FailPod& failure) { answer(failure.id, write(failure, now)); },
            [&](const SetGroupPhase& update) {
              answer(update.id, WriteOutcome::Refused);
            },  // No simulated group is Volcano's.
            [&](const MarkVictim& mark) { answer(mark.id, write(mark)); },
            [&](const DeletePod& deletion) { answer(deletion.id, write(deletion, now)); },
            [&](const CreatePlaceholder& create) { answer(create.id, write(create, now)); },
            [&](const OneOf<ProtectClaim, SetClaimStatus, CreateExtendedClaim, DeleteExtendedClaim> auto& write) {
              answer(write.id, WriteOutcome::Landed);
              claims_.carry_out(effect, facts_);
            },
            [&](const NameExtendedClaim& naming) { answer(naming.id, write(naming)); }, [](const PostEvent&) {},
            [](const Milestone&) {},
            [&](const LookUpGroups& lookup) {  // There is no directory, so a user is their own group.
              facts_.emplace_back(GroupsLookedUp{lookup.user, std::vector{lookup.user}});
            },
            [](const WakeAt&) {}, [](const ReserveVolume&) { check(false, "no simulated pod has a claim"); },
            [](const SelectNode&) { check(false, "no simulated pod has a claim"); }},
        effect);
  }
  // Only now, so that each victim of a gang that is preempted whole counts as one.
  for (const std::string& id : std::exchange(disrupted_gangs_, {})) {
    if (const auto found = jobs_.find(id); found != jobs_.end()) recover_gang(*found->second, now);
  }
  drop_void_ends();
}

void SimulatedCluster::end_pods_due(Instant now) {
  while (!worker_ends_.empty() && next_pod_end() <= now) {
    const auto [at, number] = *worker_ends_.begin();
    LiveJob& live = *pods_.at(number).job;
    remove_pod(number, PodEnd::Finished, at);
    if (++live.run.workers_finished == live.job.workers) {
      remove_job(live, PodEnd::Finished, at);
    } else if (live.job.pod_group) {
      facts_.emplace_back(JobSeen{batch_job_of(live.job, live.run.workers_finished)});
    }
    drop_void_ends();
  }
}

std::vector<Fact> SimulatedCluster::take_facts() {
  if (gpus_ == Gpus::Shared) claims_.follow(facts_);
  return std::exchange(facts_, {});
}

Instant SimulatedCluster::next_pod_end() const { return worker_ends_.empty() ? kNever : worker_ends_.begin()->first; }

std::size_t SimulatedCluster::jobs_in(const std::string& namespace_name) const {
  const auto found = jobs_by_namespace_.find(namespace_name);
  return found == jobs_by_namespace_.end() ? 0 : found->second;
}

SimulatedCluster::PodNumber SimulatedCluster::number_of(const PodSpec& pod) {
  PodNumber number = 0;
  std::from_chars(pod.uid.data(), pod.uid.data() + pod.uid.size(), number, 16);
  return number;
}

// Short enough to need no allocation.
std::string SimulatedCluster::next_uid() const { return fmt::format("{:012x}", next_pod_); }

void SimulatedCluster::add_pod(LiveJob& live, Role role, PodSpec spec) {
  if (gpus_ == Gpus::Shared && role == Role::Worker && live.job.gpu_part != 0) {
    spec.requests.edit().erase(kGpuResource);
    claims_.add_own_claim(spec, "gpu", part_of_gpu(live.job.gpu_part), facts_);
  }
  if (gpus_ == Gpus::Shared) name_container_of_gpus(spec);
  live.run.pods.push_back(next_pod_);
  LivePod& pod = pods_[next_pod_++] = {.job = &live, .role = role};
  publish(pod, std::move(spec));
  if (listener_ != nullptr) listener_->pod_created(pod.spec, pod.spec->created);
}

void SimulatedCluster::create_pod(LiveJob& live, Role role, PodSpec spec, Instant now) {
  spec.uid = next_uid();
  spec.created = spec.bound_at = now;
  add_pod(live, role, std::move(spec));
}

void SimulatedCluster::create_worker(LiveJob& live, int rank, Instant now) {
  create_pod(live, Role::Worker, worker_of(live.job, live.gang, ++live.workers_created, rank), now);
}

void SimulatedCluster::create_workers(LiveJob& live, Instant now) {
  for (int rank = 0; rank < live.job.workers; ++rank) create_worker(live, rank, now);
}

void SimulatedCluster::publish(LivePod& pod, PodSpec spec) {
  spec.resource_version = std::to_string(++revision_);
  pod.spec = sharing_.share(std::move(spec));
  facts_.emplace_back(PodSeen{pod.spec});
}

void SimulatedCluster::remove_pod(PodNumber number, PodEnd end, Instant now) {
  const auto removed = pods_.extract(number);
  if (!removed) return;
  const auto& [pod, live, role] = removed.mapped();
  if (listener_ != nullptr) listener_->pod_ended(*pod, end, now);
  if (role == Role::Worker && !pod->node_name.empty()) --live->run.workers_running;
  const bool has_succeeded = end == PodEnd::Finished && live->run.is_gang && role != Role::Placeholder;
  if (has_succeeded) live->run.succeeded.push_back(pod);
  if (has_succeeded && live->job.pod_group) {
    facts_.emplace_back(MemberSucceeded{pod->uid, std::make_shared<const PodGroupKey>(pod_group_key_of(live->job))});
  } else {
    facts_.emplace_back(
        PodGone{pod->uid, {.outcome = end == PodEnd::Finished ? Outcome::Succeeded : Outcome::Deleted}});
  }
}

void SimulatedCluster::start_run(LiveJob& live, Instant now) {
  const Job& job = live.job;
  live.run = {.is_gang = job.pod_group.has_value()};
  if (job.pod_group) facts_.emplace_back(JobSeen{batch_job_of(job, 0)});
  if (job.driver) create_pod(live, Role::Driver, driver_of(job, live.gang), now);
  if (!job.driver || job.pod_group) create_workers(live, now);
}

// The garbage collector takes its placeholders, and the first pod, which owns them, goes last.
void SimulatedCluster::end_run(LiveJob& live, PodEnd end, Instant now) {
  const Run& run = live.run;
  for (std::size_t i = 1; i <= run.pods.size(); ++i) remove_pod(run.pods[i % run.pods.size()], end, now);
  if (!live.job.pod_group) return;
  for (const PodSpecPtr& member : run.succeeded) facts_.emplace_back(PodGone{member->uid});
  facts_.emplace_back(JobGone{live.job.namespace_name, live.job.id});
}

void SimulatedCluster::remove_job(LiveJob& live, PodEnd end, Instant now) {
  end_run(live, end, now);
  if (live.job.pod_group) facts_.emplace_back(PodGroupGone{pod_group_key_of(live.job)});
  if (listener_ != nullptr) listener_->job_ended(live.job.id, end == PodEnd::Finished);
  --jobs_by_namespace_[live.job.namespace_name];
  jobs_.erase(jobs_.find(live.job.id));
}

// A gang that still has its minimum replaces what it has lost. Any other is broken, and starts over.
void SimulatedCluster::recover_gang(LiveJob& live, Instant now) {
  Run& run = live.run;
  if (!run.lost_driver && run.workers_running + run.workers_finished >= live.job.min_workers()) {
    for (const int rank : std::exchange(run.lost_ranks, {})) create_worker(live, rank, now);
    return;
  }
  end_run(live, PodEnd::Abandoned, now);
  if (listener_ != nullptr) listener_->gang_broken(live.job, run.succeeded);
  start_run(live, now);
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
  if (bind.borrowed_until) bound.membership.edit().borrowed_until = bind.borrowed_until;
  if (listener_ != nullptr) listener_->pod_started(bound, now);
  publish(*pod, std::move(bound));

  LiveJob& live = *pod->job;
  live.run.is_gang |= bind.took_over.has_value();
  if (pod->role == Role::Worker) {
    ++live.run.workers_running;
    worker_ends_.emplace(now + live.job.worker_runs_for, number_of(*bind.pod));
  } else if (pod->role == Role::Driver && !live.job.pod_group) {
    create_workers(live, now);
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

WriteOutcome SimulatedCluster::write(const NameExtendedClaim& naming) {
  LivePod* pod = find_unchanged(*naming.pod);
  if (pod == nullptr) return WriteOutcome::Overtaken;
  PodSpec named = *naming.pod;
  named.devices.edit().extended_claim = naming.claim;
  publish(*pod, std::move(named));
  return WriteOutcome::Landed;
}

// The pod exits at once. A job that is no gang replaces a worker, but cannot go on without its driver.
WriteOutcome SimulatedCluster::write(const DeletePod& deletion, Instant now) {
  const LivePod* pod = find(*deletion.pod);
  if (pod == nullptr) return WriteOutcome::Overtaken;
  LiveJob& live = *pod->job;
  const Role role = pod->role;
  remove_pod(number_of(*deletion.pod), PodEnd::Deleted, now);
  if (role == Role::Placeholder) return WriteOutcome::Landed;
  if (Run& run = live.run; run.is_gang) {
    if (!run.lost_driver && run.lost_ranks.empty()) disrupted_gangs_.push_back(live.job.id);
    run.lost_driver |= role == Role::Driver;
    if (role == Role::Worker) run.lost_ranks.push_back(deletion.pod->rank.index);
  } else if (role == Role::Driver) {
    remove_job(live, PodEnd::Abandoned, now);
  } else {
    create_worker(live, deletion.pod->rank.index, now);
  }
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
