#include "engine/state/nominations.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/check.h"
#include "engine/state/state.h"
#include "engine/state/totals.h"

namespace alicorn::engine {

Instant overdue_at(const Pod& pod) {
  const Instant start = pod.spec->deleting ? pod.spec->deleted_at : pod.deletion_started;
  if (start == kNever || pod.overdue) return kNever;
  return start + std::min(pod.spec->grace_period, Nominations::kLongestGrace) + Nominations::kPatience;
}

std::vector<Placement> placements_of(const Nomination& nomination) {
  std::vector<Placement> placements;
  placements.reserve(nomination.pods.size());
  for (Pod* pod : nomination.pods) placements.push_back({.pod = pod, .node = pod->nominated_node});
  return placements;
}

std::size_t count_nodes_after(const Nomination& hold, std::span<const Placement> moves) {
  absl::flat_hash_map<const Node*, std::int64_t> arrivals;
  for (const auto& [pod, node] : moves) {
    --arrivals[pod->nominated_node];
    ++arrivals[node];
  }
  std::size_t nodes = hold.hold.nodes;
  for (const auto& [node, arriving] : arrivals) {
    const auto there = std::ranges::find(node->holds, &hold, &HoldOnNode::nomination);
    if (there == node->holds.end()) {
      ++nodes;
    } else if (there->pods + arriving == 0) {
      --nodes;
    }
  }
  return nodes;
}

std::vector<Nomination*> Nominations::of_kind(NominationKind kind) const {
  std::vector<Nomination*> found;
  for (auto at = nominations_.lower_bound({kind, 0}); at != nominations_.end() && at->first.first == kind; ++at) {
    found.push_back(at->second.get());
  }
  return found;
}

std::vector<Pod*> Nominations::preempted() const {
  std::vector<Pod*> pods;
  pods.reserve(preempted_.size());
  for (const auto& [serial, pod] : preempted_) pods.push_back(pod);
  return pods;
}

void Nominations::make(NominationKind kind, std::span<const Placement> placements, std::vector<Pod*> victims,
                       Hold hold) {
  const auto& [first_pod, first_node] = placements.front();
  const bool widens_hold = kind == NominationKind::Hold && first_pod->is_nominated_for(kind);
  const std::uint64_t serial =
      widens_hold ? first_pod->nomination->serial : ++state_.journal().counters().nominations_made;
  for (const Placement& placement : placements) end_for(*placement.pod);

  Nomination& nomination =
      *(nominations_[{kind, serial}] = std::make_unique<Nomination>(Nomination{.kind = kind,
                                                                               .serial = serial,
                                                                               .application = first_pod->application,
                                                                               .victims = std::move(victims),
                                                                               .hold = std::move(hold)}));
  for (const Placement& placement : placements) nomination.pods.push_back(placement.pod);
  nomination.without_victims = nomination.victims.empty();
  nomination.takes_room = kind == NominationKind::Preemption;
  if (kind == NominationKind::Swap) {
    const Pod& placeholder = *nomination.victims.front();
    nomination.takes_room = placeholder.node != first_node;
    nomination.placeholder_created = placeholder.spec->created;
    nomination.placeholder_loan = placeholder.loan;
    first_pod->group->last_taken_over = placeholder.spec;
  }
  if (kind == NominationKind::Hold) totals::add_hold(nomination);
  if (nomination.hold.plan.start) planned_.push_back(&nomination);

  for (Pod* victim : nomination.victims) victim->awaited_by = &nomination;
  for (const Placement& placement : placements) {
    Pod& pod = *placement.pod;
    check_equal(pod.phase, kind == NominationKind::Foreign ? PodPhase::Unadmitted : PodPhase::Pending,
                "the phase of a pod that is nominated");
    state_.change(pod, [&] {
      pod.nomination = &nomination;
      pod.nominated_node = placement.node;
    });
  }
  for (Pod* victim : nomination.victims) {
    check_equal(victim->deletion, DeletionReason::None, "the deletion reason of a new victim");
    mark_for_deletion(*victim, kind == NominationKind::Swap ? DeletionReason::Replaced : DeletionReason::Preempted);
  }
  state_.requeue(Requeue::PodPlaced);
}

void Nominations::end(Nomination& nomination) {
  const auto ended = nominations_.extract({nomination.kind, nomination.serial});
  for (Pod* victim : nomination.victims) victim->awaited_by = nullptr;
  if (nomination.kind == NominationKind::Hold) totals::remove_hold(nomination);
  if (nomination.hold.plan.start) std::erase(planned_, &nomination);
  for (Pod* pod : nomination.pods) {
    Node* const node = pod->nominated_node;
    state_.change(*pod, [&] {
      pod->nomination = nullptr;
      pod->nominated_node = nullptr;
    });
    if (node != nullptr) state_.nodes().drop_if_unused(*node);
  }
  state_.requeue(Requeue::NominationEnded);
  for (Pod* victim : nomination.victims) {
    const PodGroup* group = victim->application->pod_group.get();
    if (group == nullptr || !group->is_being_deleted) release_victim(*victim);  // Half a gang is of no use.
  }
}

void Nominations::keep_room(Application& group, Resources quota, std::vector<KeptRoom> on_nodes) {
  Nomination*& kept = group.pod_group->kept;
  const bool keeps_any = !quota.empty() || !on_nodes.empty();
  if (kept != nullptr && keeps_any && kept->hold.kept == on_nodes) {
    if (std::exchange(kept->hold.size, quota) != quota) state_.requeue(Requeue::OrderChanged);
    return;
  }
  if (kept != nullptr) {
    state_.nodes().remove_kept_room(*kept);
    end(*std::exchange(kept, nullptr));
  }
  if (!keeps_any) return;
  const std::uint64_t serial = ++state_.journal().counters().nominations_made;
  Hold hold{.queue = group.queue,
            .priority = group.originator->priority,
            .quotas = quotas_of(group).size(),
            .size = std::move(quota),
            .kept = std::move(on_nodes)};
  kept = (nominations_[{NominationKind::Hold, serial}] = std::make_unique<Nomination>(
              Nomination{.serial = serial, .application = &group, .hold = std::move(hold)}))
             .get();
  totals::add_hold(*kept);
  state_.nodes().add_kept_room(*kept);
  state_.requeue(Requeue::OrderChanged);
}

void Nominations::end_for(const Pod& pod) {
  if (pod.nomination != nullptr) end(*pod.nomination);
}

void Nominations::move_hold(Nomination& hold, std::span<const Placement> placements) {
  totals::remove_hold(hold);
  hold.hold.nodes = count_nodes_after(hold, placements);
  totals::add_hold(hold);
  for (const Placement& placement : placements) {
    Pod& pod = *placement.pod;
    if (pod.nominated_node != placement.node) state_.change(pod, [&] { pod.nominated_node = placement.node; });
  }
  state_.requeue(Requeue::HoldMoved);
}

void Nominations::replan_hold(Nomination& hold, std::span<const Placement> all_placements) {
  check_equal(all_placements.size(), hold.pods.size(), "the number of pods in a hold's new plan");
  move_hold(hold, all_placements);
  hold.hold.chosen_at = state_.now();
  std::ranges::transform(all_placements, hold.pods.begin(), &Placement::pod);
}

void Nominations::record_gain(Nomination& hold, double shortfall) {
  hold.hold.least_shortfall = shortfall;
  hold.hold.gained_at = state_.now();
  if (std::exchange(hold.hold.stalled, false)) state_.requeue(Requeue::OrderChanged);
}

void Nominations::mark_stalled(Nomination& hold) {
  hold.hold.stalled = true;
  state_.requeue(Requeue::HoldStalled);
}

// A hold whose planned start comes to nothing has its whole stall time-out from then.
void Nominations::plan_start(Nomination& hold, StartPlan plan) {
  if (hold.hold.plan.start && !plan.start) {
    hold.hold.gained_at = state_.now();
    hold.hold.stalled = false;
    std::erase(planned_, &hold);
  }
  if (plan.start && !hold.hold.plan.start) planned_.push_back(&hold);
  hold.hold.plan = std::move(plan);
  for (const Pod* pod : hold.pods) {
    if (pod->nominated_node != nullptr) state_.nodes().held_room_changed(*pod->nominated_node);
  }
  ++plans_made_;
  state_.requeue(Requeue::OrderChanged);
}

void Nominations::let_go(Nomination& hold) {
  const Instant now = state_.now();
  auto& pauses = hold.application->queue->hold_pauses;
  std::erase_if(pauses, [&](const auto& pause) { return pause.second <= now || pause.first == hold.hold.size; });
  pauses.emplace_back(hold.hold.size, now + state_.configuration()->settings.holds.stall_timeout);
  std::uint8_t& times = holds_let_go(*hold.pods.front());
  if (times < kMostHoldsLetGo) ++times;
  end(hold);
}

void Nominations::abandon_hold_of(const Pod& pod) {
  if (!pod.is_nominated_for(NominationKind::Hold)) return;
  const Duration stall_timeout = state_.configuration()->settings.holds.stall_timeout;
  const Duration without_gain = std::min(state_.now() - pod.nomination->hold.gained_at, stall_timeout);
  Instant& until = pod.application->queue->held_in_vain_until;
  until = std::max(until, state_.now() + without_gain);
}

void Nominations::follow_foreign(Pod& pod) {
  const std::string& node = pod.spec->waiting->nominated_node;
  if (pod.nominated_node != nullptr && pod.nominated_node->name == node) return;
  end_for(pod);
  make(NominationKind::Foreign, std::array{Placement{.pod = &pod, .node = &state_.nodes().named(node)}}, {});
}

void Nominations::mark_for_deletion(Pod& pod, DeletionReason deletion) {
  abandon_hold_of(pod);
  end_for(pod);
  state_.change(pod, [&] { pod.deletion = deletion; });
  if (deletion == DeletionReason::Preempted) state_.disruption_budgets().count_victim(*pod.spec);
}

void Nominations::start_deletion(Pod& pod) {
  if (pod.deletion_started != kNever) return;
  uncount(pod);
  pod.deletion_started = state_.now();
  count(pod);
}

void Nominations::expire() {
  while (next_expiry() <= state_.now()) {
    Pod& pod = *due_.begin()->second;
    if (pod.deletion == DeletionReason::Preempted && !pod.spec->deleting &&
        pod.deletion_step != DeletionStep::Deleted) {
      // The victim cannot be deleted. Were we to keep trying, it might die long after its room was wanted.
      detach(pod);
      cancel_deletion(pod);
    } else {
      state_.change(pod, [&] { pod.overdue = true; });
      drop_if_overdue(pod);
    }
  }
}

void Nominations::count(Pod& pod) {
  if (!pod.is_leaving()) return;
  if (overdue_at(pod) != kNever) due_[{overdue_at(pod), pod.serial}] = &pod;
  if (pod.deletion == DeletionReason::Preempted) preempted_[pod.serial] = &pod;
}

void Nominations::uncount(const Pod& pod) {
  if (!pod.is_leaving()) return;
  due_.erase({overdue_at(pod), pod.serial});
  preempted_.erase(pod.serial);
}

void Nominations::detach(Pod& pod) {
  end_for(pod);
  if (pod.awaited_by != nullptr) std::erase(std::exchange(pod.awaited_by, nullptr)->victims, &pod);
}

void Nominations::release_victim(Pod& victim) {
  if (victim.deletion_step < DeletionStep::DeleteSent) {
    cancel_deletion(victim);
  } else if (victim.deletion == DeletionReason::Replaced) {
    state_.change(victim, [&] { victim.deletion = DeletionReason::Released; });
    drop_if_overdue(victim);
  }
}

void Nominations::cancel_deletion(Pod& victim) {
  state_.change(victim, [&] {
    victim.deletion = DeletionReason::None;
    victim.deletion_step = DeletionStep::Decided;
    victim.deletion_started = kNever;
  });
}

// A placeholder that will not go still fills its node, but must not keep its application from going on or ending.
void Nominations::drop_if_overdue(Pod& pod) {
  if (pod.overdue && pod.is_placeholder() && pod.deletion != DeletionReason::Replaced && pod.application != nullptr)
    state_.leave(pod);
}

}  // namespace alicorn::engine
