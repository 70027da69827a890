#include "engine/report/adviser.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/overloaded.h"
#include "engine/queueing/unit.h"
#include "engine/report/constraint_advice.h"
#include "engine/report/holders.h"
#include "engine/report/limit_advice.h"
#include "engine/report/node_advice.h"
#include "engine/report/pod_group_waits.h"
#include "engine/report/preemption_advice.h"
#include "engine/report/time_advice.h"

namespace alicorn::engine {
namespace {

// What the nearest miss lacks. If no node comes near, anything may be short.
std::vector<ResourceName> lacking_on_nodes(const Pod& pod, const NodeCounts& counts) {
  std::vector<ResourceName> lacking;
  for (const auto& [resource, amount] : *pod.size) {
    if (amount > counts.nearest_free[resource] && (*resource != kPods || counts.nearest != nullptr))
      lacking.push_back(resource);
  }
  return lacking;
}

// A queue that is removed from the file keeps the properties that it had, and passes them on to dynamic queues.
std::string remedy_for_pause(const Queue& leaf) {
  const Queue* listed = &leaf;
  while (!listed->config) listed = listed->parent;
  if (listed->draining)
    return fmt::format("List {} in the queue file again, without the property alicorn.paused.", listed->path);
  return fmt::format("Remove the property alicorn.paused from {}, or from the queue that it inherits it from.",
                     leaf.path);
}

// A pod's size has only the devices that it is sure to get. If those that were chosen for the unit are more, the job's
// other pods are taken to get as many.
JobNeed with_chosen_devices(JobNeed need, const Unit& unit, const ResourceName& resource, Total asked) {
  const Total more = asked - unit.quota_size()[resource];
  const auto pods = static_cast<std::int64_t>(unit.pod_count());
  if (more > 0) need.own.size.add(resource, (more * std::max(need.own.pods, pods) + pods - 1) / pods);
  return need;
}

// Its own placeholders would give it room at once.
bool could_join_task_group(const Pod& pod) {
  if (!pod.application->gang || pod.group != nullptr) return false;
  return std::ranges::any_of(pod.application->gang->groups, [&](const TaskGroup& group) {
    return !group.placed.empty() && pod.size->fits_in(group.size);
  });
}

}  // namespace

void Adviser::advise(Pod& pod, const Wait& wait, PodExplanation& answer) {
  if (answer.cause != Cause::Gang && answer.cause != Cause::PodGroup && answer.cause != Cause::Paused)
    answer.preemption = explain_preemption(pod, wait, state_.now());
  // Each kind of pod in an application takes its own searches. The first always gets them.
  if (!budget_) budget_.emplace(index_.work(), kMostVisits);
  if (budget_->is_spent() && lack_of(wait.refusal) != Lack::Other) {
    answer.remedies = {"Explain this pod by itself, to see what would help."};
    return;
  }

  std::visit(
      Overloaded{[](const OneOf<Unsupported, AwaitsGang, AwaitsVictims, AwaitsPlaceholder> auto&) {},
                 [&](const QueuePaused&) { answer.remedies = {remedy_for_pause(*pod.application->queue)}; },
                 [&](const AwaitsGroup&) { answer.remedies = remedies_for_pod_group(*pod.application->pod_group); },
                 [&](const OneOf<QueueOutOfSlots, AccountOutOfSlots> auto& refusal) {
                   answer.limit = limit_of(refusal);
                   answer.holders = holders_of_slots(queue_of(refusal.quota), account_of(refusal.quota), Unit(pod));
                   answer.remedies = remedies_for_slots(*answer.limit, *refusal.quota, pod, limits_need_of(pod));
                 },
                 [&](const OneOf<QueueFull, AccountFull> auto& refusal) {
                   const JobNeed need =
                       with_chosen_devices(limits_need_of(pod), Unit(pod), refusal.resource, refusal.asked);
                   answer.limit = limit_of(refusal);
                   answer.holders = holders_of_quota(queue_of(refusal.quota), account_of(refusal.quota),
                                                     refusal.resource, Unit(pod));
                   answer.remedies = remedies_for_quota(*answer.limit, *refusal.quota, refusal.resource, pod, need);
                   advise_on_preemption(pod, {refusal.resource}, backlog_, state_, index_, answer);
                 },
                 [&](const UnusableClaim& refusal) { answer.remedies = {remedy_for(refusal.fault)}; },
                 [&](const OneOf<NoNode, NoNodeForSwap> auto&) {
                   advise_on_nodes(pod, waits_.nodes_against(pod.pod_set->shape()), {}, answer);
                 },
                 [&](const NoRoomForGang& refusal) { advise_on_gang(pod, refusal, answer); },
                 [&](const BehindHold& refusal) { advise_behind_hold(pod, refusal, answer); }},
      wait.refusal);

  answer.policies = policies_for(pod, state_);
  if (lack_of(wait.refusal) != Lack::Nodes && lack_of(wait.refusal) != Lack::Quota) return;
  if (could_join_task_group(pod)) {
    answer.remedies.emplace_back(
        "Name a task group in its annotation yunikorn.apache.org/task-group-name, so that it takes over a "
        "placeholder.");
  }
  if (auto remedy = remedy_by_limit(pod, state_, index_)) answer.remedies.push_back(std::move(*remedy));
}

const JobNeed& Adviser::limits_need_of(Pod& pod) {
  const void* job = is_job_by_itself(pod) ? static_cast<const void*>(&pod) : pod.application;
  const auto [entry, is_new] = limits_needs_.try_emplace(job);
  if (is_new) entry->second = need_of_limits(pod, backlog_, index_.work());
  return entry->second;
}

void Adviser::advise_on_nodes(Pod& pod, const NodeCounts& counts, const AddedLoad& with_room, PodExplanation& answer) {
  answer.nodes = counts.nodes;
  if (pod.nominated_node != nullptr) answer.nodes->reserved = pod.nominated_node->name;
  answer.holders = holders_of_nodes(pod.pod_set->shape(), counts, state_, index_);
  const JobNeed need = need_of_nodes(pod, example_for(pod, counts, index_), backlog_, index_);
  answer.remedies = remedies_for_nodes(pod, counts, need, with_room, index_);
  const NodeSortPolicy& policy = state_.partition().node_sort;
  if (!counts.fragmentation.empty() && !policy.packs_gpus && policy.type == NodeSort::Fair)
    answer.remedies.emplace_back(
        "Remove nodesortpolicy.type from the queue file, so that new pods leave whole nodes free.");
  advise_on_preemption(pod, lacking_on_nodes(pod, counts), backlog_, state_, index_, answer);
}

void Adviser::advise_on_gang(Pod& pod, const NoRoomForGang& refusal, PodExplanation& answer) {
  const GangFit& fit = waits_.fit_of_gang(*pod.pod_set);
  answer.domain = fit.domain;
  if (fit.domain) {
    answer.remedies = remedies_for_domain(*fit.domain);
    std::vector<ResourceName> lacking;
    const Unit gang(pod);
    for (const auto& [resource, amount] : gang.size()) {
      if (*resource != kPods && fit.domain->lacking.contains(*resource)) lacking.push_back(resource);
    }
    advise_on_preemption(pod, lacking, backlog_, state_, index_, answer);
  } else {
    advise_on_nodes(fit.left_out != nullptr ? fit.left_out->first_pod() : pod, fit.counts, fit.with_room, answer);
  }
  const auto is_to_wait = [](const std::string& remedy) { return remedy.starts_with("Wait "); };
  if (refusal.even_when_drained) std::erase_if(answer.remedies, is_to_wait);
  if (fit.task_group_fault) {
    const auto& [rule, node] = *fit.task_group_fault;
    const std::string remedy =
        fmt::format("{} {}.", *remedy_in_task_group(fit.left_out->first_pod(), rule), node->name);
    if (std::ranges::count(answer.remedies, remedy) == 0) answer.remedies.insert(answer.remedies.begin(), remedy);
  }
  if (fit.left_out != nullptr && fit.members != 0 && pod.application->used.empty()) {
    answer.remedies.push_back(
        fmt::format("Submit it again as a gang of at most {}, which is how many would fit now.", fit.members));
  }
  if (answer.remedies.empty()) answer.remedies = {"Make room for the whole gang at once."};
}

void Adviser::advise_behind_hold(Pod& pod, const BehindHold& refusal, PodExplanation& answer) {
  answer.turn_of = refusal.holder;
  if (Unit(pod).has_topology()) answer.domain = waits_.fit_of_gang(*pod.pod_set).domain;
  if (const Application* holder = state_.applications().find(refusal.holder)) answer.holders = sole_holder(*holder);
  answer.remedies = {fmt::format("Wait for {} to start or time out.", refusal.public_name)};
  const JobNeed need = need_of_nodes(pod, nullptr, backlog_, index_);
  answer.remedies.push_back(add_nodes_for(pod, need, {}));
}

}  // namespace alicorn::engine
