#include "engine/report/explainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "config/spelling.h"
#include "engine/commit/status_writer.h"
#include "engine/report/constraint_advice.h"
#include "engine/report/holders.h"
#include "engine/report/unadmitted.h"
#include "engine/report/waiting_counts.h"
#include "model/rule_outcomes.h"

namespace alicorn::engine {
namespace {

constexpr std::size_t kMostKinds = 10;

PodExplanation identity_of(const PodSpec& pod) {
  return {.namespace_name = pod.namespace_name,
          .name = pod.name,
          .application = pod.membership->application_id,
          .user = pod.membership->user.name,
          .created = pod.created,
          .request = pod.requests};
}

void explain_rejection(const std::string& message, const ApplicationRow* row, PodExplanation& answer) {
  answer.cause = Cause::Rejected;
  answer.summary = message;
  if (row == nullptr || row->rejection != message) return;
  answer.application = row->id;
  answer.placement = row->placement;
  if (!row->placement.empty() && !chose_queue(row->placement)) {
    answer.remedies = {
        "Name a leaf queue that admits the user in the label yunikorn.apache.org/queue, and create the pod again.",
        "Have the placement rules or the queue's submitacl changed."};
  }
}

UnadmittedPods unadmitted_with_id(const std::string& id, State& state) {
  std::vector<UnadmittedPods> all = unadmitted_by_application(state);
  const auto found = std::ranges::find(all, id, &UnadmittedPods::id);
  return found == all.end() ? UnadmittedPods() : std::move(*found);
}

const ApplicationRow* latest_archived(const Applications& applications, const std::string& id) {
  const ApplicationRow* latest = nullptr;
  for (const Archive* archive : {&applications.rejected(), &applications.finished()}) {
    for (const auto& row : archive->rows()) {
      if (row->id == id && (latest == nullptr || latest->finished <= row->finished)) latest = row.get();
    }
  }
  return latest;
}

}  // namespace

const PodSet* waiting_placeholders(const Application& application, const Backlog& backlog) {
  const PodSet* first = nullptr;
  for (const PodSet& pod_set : backlog.pod_sets_of(application)) {
    if (!pod_set.first_pod().is_placeholder() || !pod_set.state().wait) continue;
    if (first == nullptr || ByFirstPod()(&pod_set, first)) first = &pod_set;
  }
  return first;
}

std::optional<PodExplanation> Explainer::of_pod(const std::string& namespace_name, const std::string& name) {
  Pod* found = nullptr;
  for (Pod* pod : state_.pods().named(namespace_name, name)) {
    if (pod->spec->ours && (found == nullptr || found->serial < pod->serial)) found = pod;
  }
  if (found != nullptr) return explain(*found);

  // A rejected pod is failed, and so soon forgotten.
  const auto rejected = state_.applications().rejected().rows();
  for (const auto& row : std::views::reverse(rejected)) {
    if (row->rejected_pod->name != name || row->rejected_pod->namespace_name != namespace_name) continue;
    PodExplanation answer = identity_of(*row->rejected_pod);
    answer.created = row->created;
    explain_rejection(row->rejection, row.get(), answer);
    return answer;
  }
  return std::nullopt;
}

std::optional<ApplicationExplanation> Explainer::of_application(const std::string& id) {
  const Application* application = state_.applications().find(id);
  if (application == nullptr) return of_application_without_queue(id);
  ApplicationExplanation answer{.application = id,
                                .namespace_name = application->namespace_name(),
                                .queue = application->queue->path,
                                .user = application->user.name,
                                .state = application->state,
                                .created = application->originator->created,
                                .estimate = estimator_.of(*application)};

  std::vector<Pod*> pods = application->pods.copy();
  std::erase_if(pods, [](const Pod* pod) { return pod->is_placeholder(); });
  answer.placed_pods = std::ranges::count_if(pods, [](const Pod* pod) { return pod->node != nullptr; });
  std::erase_if(pods, [](const Pod* pod) { return pod->phase == PodPhase::Bound; });
  std::ranges::sort(pods, MostUrgentFirst());
  std::map<std::pair<const PodSet*, bool>, std::size_t> kinds;
  for (Pod* pod : pods) {
    const auto [kind, is_new] = kinds.try_emplace({pod->pod_set, pod->is_assumed()}, kinds.size());
    if (kind->second >= kMostKinds) continue;
    if (is_new) answer.waiting.push_back({.first = explain(*pod)});
    ++answer.waiting[kind->second].pods;
  }
  const UnadmittedPods unadmitted = unadmitted_with_id(id, state_);
  add_unadmitted(unadmitted, answer);
  answer.waiting_pods = waiting_pods_of(*application, unadmitted.pods, backlog_);
  const std::optional<Ending> ending = ending_of(*application);
  answer.summary = ending ? describe(*ending) : "none of its pods waits";
  if (!answer.waiting.empty()) answer.summary = answer.waiting.front().first.summary;
  return answer;
}

void Explainer::add_unadmitted(const UnadmittedPods& unadmitted, ApplicationExplanation& answer) {
  std::map<Cause, std::size_t> kinds;
  for (Pod* pod : unadmitted.pods) {
    const auto [kind, is_new] = kinds.try_emplace(cause_of_unadmitted(*pod), answer.waiting.size());
    if (kind->second >= kMostKinds) continue;
    if (is_new) answer.waiting.push_back({.first = explain(*pod)});
    ++answer.waiting[kind->second].pods;
  }
}

std::optional<ApplicationExplanation> Explainer::of_application_without_queue(const std::string& id) {
  const UnadmittedPods unadmitted = unadmitted_with_id(id, state_);
  ApplicationExplanation answer{.application = id, .waiting_pods = unadmitted.pods.size()};
  add_unadmitted(unadmitted, answer);
  if (!unadmitted.pods.empty() && unadmitted.rejection == nullptr) {
    const PodSpec& oldest = *unadmitted.pods.front()->spec;
    answer.namespace_name = oldest.namespace_name;
    answer.queue = unadmitted.queue;
    answer.created = oldest.created;
    answer.user = oldest.membership->user.name;
    answer.summary = answer.waiting[0].first.summary;
    return answer;
  }

  const ApplicationRow* latest = latest_archived(state_.applications(), id);
  if (latest == nullptr) return std::nullopt;
  answer.namespace_name = latest->namespace_name;
  answer.created = latest->created;
  answer.queue = latest->queue;
  answer.user = latest->user.name;
  answer.state = latest->state;
  answer.placement = latest->placement;
  answer.summary = latest->ending ? describe(*latest->ending) : latest->rejection;
  return answer;
}

PodExplanation Explainer::explain(Pod& pod) {
  PodExplanation answer = identity_of(*pod.spec);
  answer.request = pod.size->to_map();
  if (pod.application != nullptr) {
    answer.application = pod.application->id;
    answer.queue = pod.application->queue->path;
    answer.user = pod.application->user.name;
    answer.estimate = estimator_.of(pod);
    if (pod.application->pod_group) answer.pod_group = pod_group_row(*pod.application->pod_group);
  }
  if (pod.node != nullptr) {
    explain_placed(pod, answer);
  } else if (pod.deletion != DeletionReason::None) {
    answer.cause = Cause::Gang;
    answer.summary = pod.is_placeholder() ? "no gang wants this placeholder any more, and it is being deleted"
                                          : "it is being deleted with the rest of its gang";
  } else if (pod.application == nullptr) {
    explain_unadmitted(pod, answer);
  } else if (pod.phase == PodPhase::BackingOff) {
    answer.cause = Cause::Bind;
    answer.summary = (pod.note().empty() ? "Its bind failed" : pod.note()) + ". It will be scheduled afresh.";
  } else {
    answer.pods_ahead = pods_ahead_of(pod, backlog_);
    answer.cause = Cause::Order;
    answer.summary = "nothing refuses it, and other pods are being bound first";
    if (const std::optional<Wait> wait = wait_of(*pod.pod_set)) explain_wait(pod, *wait, answer);
  }
  return answer;
}

void Explainer::explain_unadmitted(const Pod& pod, PodExplanation& answer) {
  answer.cause = cause_of_unadmitted(pod);
  answer.summary = why_unadmitted(pod, state_);
  if (answer.cause == Cause::Gates)
    answer.remedies = {"Have the controller that owns each gate remove it from spec.schedulingGates."};
  if (answer.cause == Cause::Rejected)
    explain_rejection(pod.note(), state_.applications().rejection_of(*pod.spec), answer);
}

void Explainer::explain_placed(const Pod& pod, PodExplanation& answer) const {
  answer.node = pod.node->name;
  const std::vector<VolumeChoice> volumes = volumes_.choices_of(pod);
  if (!volumes.empty()) {
    answer.cause = Cause::Volumes;
    answer.summary =
        fmt::format("it has room on {}, and waits for the volume of the claim {}", answer.node, volumes.front().claim);
    answer.remedies = {
        remedy_for({.kind = constraints::ClaimFault::Kind::AwaitsController, .claim = volumes.front().claim})};
  } else if (const std::string claim = claims_.awaited_by(pod); !claim.empty()) {
    answer.cause = Cause::Devices;
    answer.summary = fmt::format("it has devices on {}, and the claim {} is being reserved for it", answer.node, claim);
  } else if (pod.is_assumed()) {
    answer.cause = Cause::Bind;
    answer.summary = fmt::format("it has room on {}, and the API server has not confirmed the bind yet", answer.node);
  } else {
    answer.summary = fmt::format("it is bound to {}", answer.node);
    if (pod.deletion != DeletionReason::None && !pod.note().empty()) answer.summary += ". " + pod.note();
  }
}

void Explainer::explain_wait(Pod& pod, const Wait& wait, PodExplanation& answer) {
  const PodSet& pod_set = *pod.pod_set;
  answer.cause = cause_of(wait.refusal);
  answer.summary = summary_of(pod_set, wait.refusal);
  if (pod.application->gang) answer.gang = gang_row(*pod.application->gang);
  adviser_.advise(pod, wait, answer);
  if (std::holds_alternative<AwaitsGang>(wait.refusal)) explain_gang(pod, answer);
}

// A member waits for whatever its gang's placeholders wait for.
void Explainer::explain_gang(const Pod& pod, PodExplanation& answer) {
  const Gang& gang = *pod.application->gang;
  if (!gang.creation.refusal.empty() && gang.phase == GangPhase::Forming) {
    answer.remedies = {
        "Let the namespace take the placeholders. A ResourceQuota charges them on top of the real pods."};
  }
  if (pod.is_placeholder() || !gang.creation.complete) return;
  const PodSet* pod_set = waiting_placeholders(*pod.application, backlog_);
  if (pod_set == nullptr) return;
  if (!placeholders_.contains(pod_set)) placeholders_.emplace(pod_set, explain(pod_set->first_pod()));
  const PodExplanation& first = answer.placeholders.emplace_back(placeholders_.at(pod_set));
  answer.turn_of = first.turn_of;
  answer.domain = first.domain;
  answer.holders = first.holders;
  answer.preemption = first.preemption;
  answer.remedies = first.remedies;
}

std::string Explainer::summary_of(const PodSet& pod_set, const Refusal& refusal) {
  std::string summary = waits_.summary_of(pod_set, refusal);
  const Pod& pod = pod_set.first_pod();
  if (cause_of(refusal) != Cause::Gang || pod.is_placeholder() || !pod.application->gang->creation.complete)
    return summary;

  const PodSet* placeholders = waiting_placeholders(*pod.application, backlog_);
  const std::optional<Wait> behind = placeholders != nullptr ? wait_of(*placeholders) : std::nullopt;
  if (!behind || cause_of(behind->refusal) == Cause::Gang) return summary;
  return fmt::format("{}; {}", summary, summary_of(*placeholders, behind->refusal));
}

}  // namespace alicorn::engine
