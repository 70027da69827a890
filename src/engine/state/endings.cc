#include "engine/state/endings.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/limits.h"
#include "model/pod_roles.h"
#include "model/record.h"

namespace alicorn::engine {
namespace {

// A pod replaces a lost one that has the same key. Bare pods that name no application have nothing to do with each
// other.
std::string replica_key(const PodSpec& pod) {
  if (!pod.membership->job.empty()) {
    const std::string* index = pod.labels.find("batch.kubernetes.io/job-completion-index");
    return pod.membership->job + "/" + (index != nullptr ? *index : "");
  }
  return pod.membership->shares_generated_id && pod.owner == OwnerKind::Other ? pod.name : "";
}

bool is_failure(const Ending& ending) {
  using enum Outcome;
  return ending.outcome != Succeeded && ending.outcome != Deleted && ending.outcome != Cancelled &&
         ending.outcome != Unknown;
}

// Adds what only the scheduler knows: that it deleted the pod itself, or that the pod never had a node.
Ending ending_of(const Pod& pod, Ending seen) {
  using enum Outcome;
  seen.pod = pod.spec->name;
  if (seen.outcome == Succeeded || seen.outcome == Failed || seen.outcome == OomKilled) return seen;
  if (pod.deletion != DeletionReason::None && pod.deletion_step >= DeletionStep::DeleteSent) {
    seen.outcome = pod.deletion == DeletionReason::Preempted ? Preempted : GangFailed;
    seen.detail = pod.note();
  } else if (pod.node == nullptr && seen.outcome == Deleted) {
    seen.outcome = Cancelled;
  }
  return seen;
}

// Of a pod that another scheduler preempted, or an earlier leader, only its own condition tells.
std::shared_ptr<const PreemptionNote> preemption_of(const Pod& pod, const Ending& ending) {
  if (pod.notes->preemption && pod.deletion == DeletionReason::Preempted) return pod.notes->preemption;
  return std::make_shared<const PreemptionNote>(PreemptionNote{.why = ending.detail});
}

void keep_latest(std::vector<EndedPod>& latest, EndedPod pod, std::size_t most) {
  if (latest.size() == most) latest.erase(latest.begin());
  // A vector would grow past the most that it ever holds, and each application has one.
  if (latest.size() == latest.capacity()) latest.reserve(std::min(2 * latest.size(), most));
  latest.push_back(std::move(pod));
}

}  // namespace

void Endings::pod_joins(const Pod& pod) {
  if (pod.is_placeholder() || pod.spec->deleting) return;
  leader_has_succeeded_ = false;
  if (losses_.empty() || is_spark_executor(pod.spec->labels)) return;
  const auto loss = std::ranges::find(losses_, replica_key(*pod.spec), &Loss::replica);
  if (loss != losses_.end() && --loss->pods == 0) losses_.erase(loss);
}

void Endings::pod_terminates(Pod& pod) {
  if (!pod.is_placeholder() && !std::exchange(pod.is_counted_as_lost, true)) add_loss(pod, ending_of(pod, {}));
}

void Endings::pod_ends(Pod& pod, Ending seen, Instant now) {
  const Ending ending = ending_of(pod, std::move(seen));
  if (ending.outcome == Outcome::Preempted) {
    ++pods_.preemptions;
    keep_latest(pods_.preempted, {.ending = ending, .at = now, .preemption = preemption_of(pod, ending)},
                limits::kPreemptionsKept);
  }
  if (pod.is_placeholder()) return;
  ++pods_.counts[ending.outcome];
  keep_latest(pods_.latest, {.ending = ending, .at = now}, limits::kEndedPodsKept);

  if (ending.outcome != Outcome::Succeeded) {
    std::exchange(pod.is_counted_as_lost, false) ? amend_loss(pod, ending) : add_loss(pod, ending);
    return;
  }
  has_success_ = true;
  if (!is_leader(pod.spec->labels)) return;
  leader_has_succeeded_ = true;
  losses_.clear();
}

void Endings::add_loss(const Pod& pod, const Ending& ending) {
  if (leader_has_succeeded_ || is_spark_executor(pod.spec->labels)) return;
  std::string replica = replica_key(*pod.spec);
  if (const auto loss = std::ranges::find(losses_, replica, &Loss::replica); loss != losses_.end()) {
    ++loss->pods;
    amend_loss(pod, ending);
    return;
  }
  if (losses_.size() == limits::kLossesKept) {
    if (!is_failure(ending) || is_failure(losses_.back().ending)) return;
    losses_.pop_back();
  }
  losses_.push_back({.replica = std::move(replica), .pods = 1, .ending = ending});
}

void Endings::amend_loss(const Pod& pod, const Ending& ending) {
  if (is_spark_executor(pod.spec->labels)) return;
  const auto loss = std::ranges::find(losses_, replica_key(*pod.spec), &Loss::replica);
  if (loss == losses_.end() || is_failure(loss->ending)) return;
  if (is_failure(ending) || loss->ending.pod == ending.pod) loss->ending = ending;
}

Ending Endings::of_application() const {
  const auto failure = std::ranges::find_if(losses_, is_failure, &Loss::ending);
  if (failure != losses_.end()) return failure->ending;
  if (!losses_.empty()) return losses_.front().ending;
  if (has_success_) return {.outcome = Outcome::Succeeded};
  return pods_.latest.empty() ? Ending{.outcome = Outcome::Unknown} : pods_.latest.back().ending;
}

}  // namespace alicorn::engine
