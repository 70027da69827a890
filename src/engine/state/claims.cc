#include "engine/state/claims.h"

#include <algorithm>
#include <memory>

#include "engine/state/state.h"

namespace alicorn::engine {

Instant overdue_at(const Pod& pod) {
  const Instant start = pod.spec->deleting ? pod.spec->deleted_at : pod.exit_started;
  if (start == kNever || pod.overdue) return kNever;
  return start + std::min(pod.spec->grace_period, Claims::kLongestGrace) + Claims::kPatience;
}

std::vector<Pod*> Claims::holders(ClaimKind kind) const {
  std::vector<Pod*> pods;
  for (auto at = holders_.lower_bound({kind, 0}); at != holders_.end() && at->first.first == kind; ++at) {
    pods.push_back(at->second);
  }
  return pods;
}

std::vector<Pod*> Claims::preempted() const {
  std::vector<Pod*> pods;
  pods.reserve(preempted_.size());
  for (const auto& [serial, pod] : preempted_) pods.push_back(pod);
  return pods;
}

void Claims::make(Pod& pod, ClaimKind kind, Node& node, std::vector<Pod*> victims) {
  end(pod);
  Claim claim{.kind = kind, .node = &node, .victims = std::move(victims), .made = state_.now(), .serial = ++made_};
  claim.holds_room = kind == ClaimKind::Preemption || (kind == ClaimKind::Swap && claim.victims[0]->node != &node);
  claim.borrows = claim.victims.empty();
  if (kind == ClaimKind::Swap) {
    claim.placeholder_created = claim.victims[0]->spec->created;
    pod.group->last_taken_over = claim.victims[0]->spec;
  }
  state_.change(pod, [&] { pod.claim = std::make_unique<Claim>(std::move(claim)); });
  for (Pod* victim : pod.claim->victims) {
    dismiss(*victim, kind == ClaimKind::Swap ? Exit::Replaced : Exit::Preempted);
    victim->awaited_by = pod.claim.get();
  }
}

void Claims::end(Pod& pod) {
  if (!pod.claim) return;
  const std::vector<Pod*> victims = pod.claim->victims;
  for (Pod* victim : victims) victim->awaited_by = nullptr;
  state_.change(pod, [&] { pod.claim.reset(); });
  state_.note_relief();
  for (Pod* victim : victims) reprieve(*victim);
}

void Claims::dismiss(Pod& pod, Exit exit) {
  end(pod);
  state_.change(pod, [&] { pod.exit = exit; });
  if (exit != Exit::Preempted) return;
  for (Protections::Budget* budget : state_.protections().budgets_over(*pod.spec)) --budget->left;
}

void Claims::start_exit(Pod& pod) {
  if (pod.exit_started != kNever) return;
  uncount(pod);
  pod.exit_started = state_.now();
  count(pod);
}

void Claims::expire() {
  while (next_expiry() <= state_.now()) {
    Pod& pod = *due_.begin()->second;
    if (pod.exit == Exit::Preempted && !pod.spec->deleting && pod.exit_step != ExitStep::Deleted) {
      untie(pod);  // It cannot be deleted. Were we to keep trying, it might die long after its room was wanted.
      spare(pod);
    } else {
      state_.change(pod, [&] { pod.overdue = true; });
      write_off_if_overdue(pod);
    }
  }
}

void Claims::count(Pod& pod) {
  if (pod.claim) holders_[{pod.claim->kind, pod.claim->serial}] = &pod;
  if (!pod.is_leaving()) return;
  if (overdue_at(pod) != kNever) due_[{overdue_at(pod), pod.serial}] = &pod;
  if (pod.exit == Exit::Preempted) preempted_[pod.serial] = &pod;
}

void Claims::uncount(const Pod& pod) {
  if (pod.claim) holders_.erase({pod.claim->kind, pod.claim->serial});
  if (!pod.is_leaving()) return;
  due_.erase({overdue_at(pod), pod.serial});
  preempted_.erase(pod.serial);
}

void Claims::untie(Pod& pod) {
  end(pod);
  if (pod.awaited_by != nullptr) std::erase(std::exchange(pod.awaited_by, nullptr)->victims, &pod);
}

void Claims::reprieve(Pod& victim) {
  if (victim.exit_step < ExitStep::DeleteSent) {
    spare(victim);
  } else if (victim.exit == Exit::Replaced) {
    state_.change(victim, [&] { victim.exit = Exit::Released; });
    write_off_if_overdue(victim);
  }
}

void Claims::spare(Pod& victim) {
  state_.change(victim, [&] {
    victim.exit = Exit::None;
    victim.exit_step = ExitStep::Decided;
    victim.exit_started = kNever;
  });
}

// A placeholder that will not go still fills its node, but must not keep its application from going on or ending.
void Claims::write_off_if_overdue(Pod& pod) {
  if (pod.overdue && pod.is_placeholder() && pod.exit != Exit::Replaced && pod.application != nullptr)
    state_.leave(pod);
}

}  // namespace alicorn::engine
