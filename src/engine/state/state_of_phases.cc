// The changes of a pod's phase, from its placement to its bind or its failure to start.

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "engine/state/state.h"
#include "engine/state/totals.h"

namespace alicorn::engine {

void State::assume(Pod& pod, Node& node, Loan loan) {
  check_equal(pod.phase, PodPhase::Pending, "the phase of a pod that is placed");
  for (const auto& [resource, amount] : *pod.size) {
    // Since the search, another member of its gang may have been charged for a shared claim, or under a second class.
    if (node.devices->devices.contains(*resource)) continue;
    check_at_most(saturated(amount), saturated(node.free[resource] + node.nominated[resource]),
                  "what a pod asks of the node that it is placed on");
  }
  move(pod, PodPhase::Assumed, &node, now_, loan);
  requeue(Requeue::PodPlaced);
}

// A confirmation could help no waiting pod. It passes `change` by, to spare the pass a recheck for each bind.
void State::confirm(Pod& pod) {
  check_equal(pod.phase, PodPhase::Assumed, "the phase of a pod whose bind is confirmed");
  if (Application* group = pod.application; group != nullptr && group->pod_group && !pod.is_leaving()) {
    --group->pod_group->unconfirmed;
    if (!group->pod_group->admits_surplus) applications_.review_gang_at(*group, now_);
  }
  const bool in_gang = pod.group != nullptr && pod.is_placeholder();
  if (in_gang) totals::remove_placeholder(pod);
  pod.phase = PodPhase::Bound;
  if (!in_gang) return;
  totals::add_placeholder(pod);
  applications_.review_gang_at(*pod.application, now_);
}

void State::unassume(Pod& pod) {
  check_equal(pod.phase, PodPhase::Assumed, "the phase of a pod that loses its node");
  pod.took_over.reset();
  move(pod, PodPhase::Pending, nullptr, {});
}

void State::fail_start(Pod& pod) {
  check_equal(pod.phase, PodPhase::Assumed, "the phase of a pod that fails to start");
  pod.failed_starts.add(now_);
  if (pod.application != nullptr) {
    pod.application->failed_starts.add(now_);
    pause_nominations(pod, pod.failed_starts.nominates_again_at());
    if (pod.application->pod_group) pod.application->pod_group->start_failed(pod);
  }
  pod.took_over.reset();
  move(pod, PodPhase::BackingOff, nullptr, {});
}

void State::end_back_off(Pod& pod) {
  check_equal(pod.phase, PodPhase::BackingOff, "the phase of a pod whose back-off ends");
  change(pod, [&] { pod.phase = PodPhase::Pending; });
}

void State::follow_others_bind(Pod& pod, Node& node) {
  move(pod, PodPhase::Bound, &node, pod.spec->bound_at,
       {.until = pod.spec->membership->borrowed_until.value_or(kNever)});
  if (pod.application != nullptr) requeue(Requeue::PodBoundByOthers);  // Its queue may be over its guarantee.
}

void State::move(Pod& pod, PodPhase phase, Node* node, Instant placed_at, Loan loan) {
  const bool was_wanted_gone = pod.deletion == DeletionReason::Preempted || pod.deletion == DeletionReason::Replaced;
  nominations_.detach(pod);
  if (pod.node != nullptr) device_sync_.pod_leaves_node(pod);
  change(pod, [&] {
    pod.phase = node == nullptr && pod.application == nullptr ? PodPhase::Unadmitted : phase;
    pod.node = node;
    pod.placed_at = placed_at;
    pod.placement_serial = node != nullptr ? ++placements_ : 0;
    pod.loan = loan;
    pod.loan.is_in_protected_queue |= pod.application != nullptr && !allows_preemption_in(*pod.application->queue);
    pod.outstays = false;
    if (phase != PodPhase::Assumed) pod_claims_.users().forget_extended_claim(pod);
    if (pod.constraints.devices) device_sync_.set_size_and_devices(pod);
    if (node == nullptr) run_limits_.apply_to(pod);
    pod.in_minimum = pod.finishes_group = false;
  });
  if (was_wanted_gone) nominations_.release_victim(pod);  // The pod no longer has the room that was wanted.
}

void State::pause_nominations(Pod& pod, Instant until) {
  Instant& again_at = pod.is_placed_with_gang() ? pod.application->gang_nominates_again_at : pod.nominates_again_at;
  again_at = std::max(again_at, until);
}

void State::forget_failed_starts(Application& application) {
  if (std::exchange(application.failed_starts, {}).any()) requeue(Requeue::FailedStartsForgotten);
}

}  // namespace alicorn::engine
