#include "engine/state/nominations.h"

#include <algorithm>
#include <memory>

#include "engine/state/state.h"

namespace alicorn::engine {

Instant overdue_at(const Pod& pod) {
  const Instant start = pod.spec->deleting ? pod.spec->deleted_at : pod.deletion_started;
  if (start == kNever || pod.overdue) return kNever;
  return start + std::min(pod.spec->grace_period, Nominations::kLongestGrace) + Nominations::kPatience;
}

std::vector<Pod*> Nominations::holders(NominationKind kind) const {
  std::vector<Pod*> pods;
  for (auto at = holders_.lower_bound({kind, 0}); at != holders_.end() && at->first.first == kind; ++at) {
    pods.push_back(at->second);
  }
  return pods;
}

std::vector<Pod*> Nominations::preempted() const {
  std::vector<Pod*> pods;
  pods.reserve(preempted_.size());
  for (const auto& [serial, pod] : preempted_) pods.push_back(pod);
  return pods;
}

void Nominations::make(Pod& pod, NominationKind kind, Node& node, std::vector<Pod*> victims) {
  end(pod);
  Nomination nomination{
      .kind = kind, .node = &node, .victims = std::move(victims), .made = state_.now(), .serial = ++made_};
  nomination.holds_room =
      kind == NominationKind::Preemption || (kind == NominationKind::Swap && nomination.victims[0]->node != &node);
  nomination.borrows = nomination.victims.empty();
  if (kind == NominationKind::Swap) {
    nomination.placeholder_created = nomination.victims[0]->spec->created;
    pod.group->last_taken_over = nomination.victims[0]->spec;
  }
  state_.change(pod, [&] { pod.nomination = std::make_unique<Nomination>(std::move(nomination)); });
  for (Pod* victim : pod.nomination->victims) {
    mark_for_deletion(*victim, kind == NominationKind::Swap ? DeletionReason::Replaced : DeletionReason::Preempted);
    victim->awaited_by = pod.nomination.get();
  }
}

void Nominations::end(Pod& pod) {
  if (!pod.nomination) return;
  const std::vector<Pod*> victims = pod.nomination->victims;
  for (Pod* victim : victims) victim->awaited_by = nullptr;
  state_.change(pod, [&] { pod.nomination.reset(); });
  state_.note_relief();
  for (Pod* victim : victims) release_victim(*victim);
}

void Nominations::mark_for_deletion(Pod& pod, DeletionReason deletion) {
  end(pod);
  state_.change(pod, [&] { pod.deletion = deletion; });
  if (deletion != DeletionReason::Preempted) return;
  for (DisruptionBudgets::Budget* budget : state_.disruption_budgets().budgets_over(*pod.spec)) --budget->left;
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
      detach(pod);  // It cannot be deleted. Were we to keep trying, it might die long after its room was wanted.
      cancel_deletion(pod);
    } else {
      state_.change(pod, [&] { pod.overdue = true; });
      drop_if_overdue(pod);
    }
  }
}

void Nominations::count(Pod& pod) {
  if (pod.nomination) holders_[{pod.nomination->kind, pod.nomination->serial}] = &pod;
  if (!pod.is_leaving()) return;
  if (overdue_at(pod) != kNever) due_[{overdue_at(pod), pod.serial}] = &pod;
  if (pod.deletion == DeletionReason::Preempted) preempted_[pod.serial] = &pod;
}

void Nominations::uncount(const Pod& pod) {
  if (pod.nomination) holders_.erase({pod.nomination->kind, pod.nomination->serial});
  if (!pod.is_leaving()) return;
  due_.erase({overdue_at(pod), pod.serial});
  preempted_.erase(pod.serial);
}

void Nominations::detach(Pod& pod) {
  end(pod);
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
