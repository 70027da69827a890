#include "engine/planning/device_choices.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <expected>
#include <functional>
#include <utility>

#include "engine/planning/precedence.h"
#include "engine/search/node_search.h"

namespace alicorn::engine {
namespace {

// Says what refuses a member that is charged `own` on its node, in a unit of that size so far, if anything does.
using ChargeCheck =
    absl::FunctionRef<std::optional<Refusal>(const Placement& member, const Resources& own, const Resources& size)>;

bool has_devices(const Placement& placement) { return static_cast<bool>(placement.pod->constraints.devices); }

// The members choose in turn, as they did in the search.
std::expected<Allocate, Refusal> choose_devices(const Unit& unit, std::span<const Placement> placements,
                                                constraints::Trial trial, When when, ChargeCheck refusal_of,
                                                const State& state, NodeIndex& index) {
  Allocate step;
  Resources size;  // Of the members so far.
  ClaimsPaid paid;
  for (const Placement& placement : placements) {
    if (!has_devices(placement)) size += *placement.pod->size;
  }
  for (const Placement& placement : placements) {
    const Pod& pod = *placement.pod;
    step.choices.emplace_back();
    if (!has_devices(placement)) continue;
    std::optional<Refusal> refusal;
    const auto is_allowed = [&](const constraints::DeviceChoice& choice) {
      ClaimsPaid also_paid;
      const Resources own = state.resources_of(state.pod_claims().size_with(pod, choice, paid, also_paid));
      Resources with_pod = size;
      with_pod += own;
      refusal = refusal_of(placement, own, with_pod);
      if (refusal) return false;
      size = std::move(with_pod);
      paid.merge(also_paid);
      return true;
    };
    auto choice = index.device_rule().choose(*pod.constraints.devices, placement.node->id, trial, when, is_allowed);
    if (!choice) return std::unexpected(refusal.value_or(unit.is_gang() ? Refusal(NoRoomForGang{}) : NoNode{}));
    step.choices.back() = *std::move(choice);
    trial.add(arrival_of(pod, *placement.node));
  }
  return step;
}

// Only the resources of which the size has more than has been checked, less what the quotas count already.
Resources unchecked_part(const Resources& size, const Resources& checked, const Resources& counted) {
  Resources part;
  for (const auto& [resource, amount] : size) {
    if (amount > checked[resource]) part.add(resource, amount - counted[resource]);
  }
  return part;
}

// A hold may keep the same devices under the name of another class.
bool takes_held_devices(const Placement& member, const Resources& charge, const Trial& trial) {
  const Pod& pod = *member.pod;
  if (member.node->holds.empty() || (pod.nomination != nullptr && pod.nomination->is_imminent())) return false;
  Resources held_part;
  for (const auto& [resource, amount] : unchecked_part(charge, *pod.size, {})) {
    if (trial.held(*member.node, resource) > 0) held_part.add(resource, amount);
  }
  return !held_part.empty() && !trial.fits(held_part, *member.node, Room::Free);
}

}  // namespace

std::optional<Refusal> add_devices(const Unit& unit, Plan& plan, const State& state, NodeIndex& index) {
  const auto places_devices = [](const Step& step) {
    return std::holds_alternative<Place>(step) && has_devices(std::get<Place>(step));
  };
  if (std::ranges::none_of(plan, places_devices)) return std::nullopt;

  std::vector<Placement> placements;
  constraints::Trial without_nominees;
  for (const Step& step : plan) {
    if (!std::holds_alternative<Place>(step)) continue;
    const Pod& pod = *placements.emplace_back(std::get<Place>(step)).pod;
    if (pod.nomination != nullptr && pod.nomination->is_imminent())
      without_nominees.add(departure_of(pod, *pod.nominated_node));
  }
  // A placeholder has stood for the member's requests alone, and a preemptor is counted already.
  const Pod& first = *placements.front().pod;
  const Resources checked =
      first.is_nominated_for(NominationKind::Swap) ? state.resources_of(first.spec->requests) : unit.size();
  const Resources counted = first.is_nominated_for(NominationKind::Preemption) ? unit.size() : Resources();
  const HoldRights rights(unit);
  const Trial past_holds(std::bind_front(&HoldRights::binds_start, rights));
  const auto refusal_of = [&](const Placement& member, const Resources& own, const Resources& size) {
    if (takes_held_devices(member, own, past_holds))
      return std::optional(unit.is_gang() ? Refusal(NoRoomForGang{}) : NoNode{});
    return quota_refusal(unit.application(), unchecked_part(size, checked, counted), std::mem_fn(&QuotaUsage::taken),
                         [&](const Nomination& hold) { return rights.binds_start(hold); });
  };
  auto step = choose_devices(unit, placements, without_nominees, When::Now, refusal_of, state, index);

  if (!step && !unit.is_gang() && first.nomination == nullptr) {
    Trial trial;
    std::optional<Miss> no_miss;
    Node* other = NodeSearch(index, first.pod_set->shape(), trial, Room::Free).first(no_miss, [&](Node& node) {
      const std::array there{Placement{.pod = &unit.pod(), .node = &node}};
      return choose_devices(unit, there, {}, When::Now, refusal_of, state, index).has_value();
    });
    if (other == nullptr) return std::move(step.error());
    plan = {Place{.pod = placements.front().pod, .node = other}};
    return add_devices(unit, plan, state, index);
  }
  if (!step) return std::move(step.error());
  plan.emplace_back(*std::move(step));
  return std::nullopt;
}

bool devices_would_fit(const Unit& unit, const Nominate& preemption, Load load, const State& state, NodeIndex& index) {
  if (std::ranges::none_of(preemption.placements, has_devices)) return true;
  absl::flat_hash_set<const Pod*> gone(preemption.victims.begin(), preemption.victims.end());
  constraints::Trial trial;
  for (const Pod* victim : preemption.victims) trial.add(departure_of(*victim, *victim->node));
  for (const auto& [pod, node] : preemption.placements) {
    for (const Pod* other : node->pods) {
      if (other->frees_room() && gone.insert(other).second) trial.add(departure_of(*other, *node));
    }
  }
  const auto refusal_of = [&](const Placement&, const Resources&, const Resources& size) {
    return quota_refusal(unit.application(), unchecked_part(size, unit.size(), {}), load);
  };
  return choose_devices(unit, preemption.placements, std::move(trial), When::Soon, refusal_of, state, index)
      .has_value();
}

}  // namespace alicorn::engine
