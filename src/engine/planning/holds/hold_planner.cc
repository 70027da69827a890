#include "engine/planning/holds/hold_planner.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <iterator>
#include <utility>

#include "engine/planning/eligibility.h"
#include "engine/planning/holds/freed_room.h"
#include "engine/planning/holds/line.h"
#include "engine/planning/holds/node_share.h"
#include "engine/planning/holds/stalled.h"
#include "engine/planning/holds/waiting_gang.h"
#include "engine/planning/precedence.h"

namespace alicorn::engine {
namespace {

constexpr std::size_t kMostMembersReviewedAtOnce = 64;
constexpr Duration kReviewPausePerMember = std::chrono::milliseconds(10);

std::size_t count_nodes_of(std::span<const Placement> placements) {
  absl::flat_hash_set<const Node*> nodes;
  for (const Placement& placement : placements) nodes.insert(placement.node);
  return nodes.size();
}

// A hold on nodes is on every quota too.
Nominate hold_on_nodes(const Unit& unit, HoldChoice choice, Instant now) {
  Hold hold{.queue = &unit.queue(),
            .priority = unit.priority(),
            .trusted_daemon = unit.is_trusted_daemon(),
            .has_topology = unit.has_topology(),
            .quotas = quotas_of(*choice.placements.front().pod->application).size(),
            .nodes = unit.is_trusted_daemon() ? 0 : count_nodes_of(choice.placements),
            .size = unit.quota_size(),
            .least_shortfall = choice.shortfall,
            .gained_at = first_gain_of(unit, now),
            .chosen_at = now};
  return {.kind = NominationKind::Hold, .placements = std::move(choice.placements), .hold = std::move(hold)};
}

// How a unit stands in the quota that refuses it.
struct ShortQuota {
  Total left = 0;
  double shortfall = 0;
};

ShortQuota short_quota_in(const Refusal& refusal) {
  const auto measure = [](const auto& full) {
    const Total left = full.quota->max[full.resource] - full.quota->taken(full.resource) - full.held;
    return ShortQuota{.left = left,
                      .shortfall = static_cast<double>(full.asked - left) / static_cast<double>(full.asked)};
  };
  const auto* queue = std::get_if<QueueFull>(&refusal);
  return queue != nullptr ? measure(*queue) : measure(std::get<AccountFull>(refusal));
}

// Quotas further up are not held before they are what the unit lacks, or it would keep them from other queues and
// users.
std::size_t quotas_to_hold(const Application& application, const Refusal& refusal) {
  const auto quotas = quotas_of(application);
  return std::ranges::find(quotas, quota_in(refusal)) - quotas.begin() + 1;
}

// A second hold could have no planned start of its own, so it would keep the first from lending the quota.
bool is_behind_planned_start(const Unit& unit, const QuotaUsage& quota) {
  return std::ranges::any_of(quota.holds, [&](const Nomination* hold) {
    return hold->hold.plan.start && HoldRights(unit).binds_new_hold(*hold);
  });
}

// A review visits every member, so a large gang cannot have one for each pod that ends. The Placer does not wait for
// one.
Instant next_review(const Unit& unit) {
  if (unit.pod_count() <= kMostMembersReviewedAtOnce) return {};
  const Hold& hold = unit.hold()->hold;
  const Instant last = std::max({unit.memory().hold_reviewed_at, hold.chosen_at, hold.gained_at});
  return last + (kReviewPausePerMember * static_cast<Duration::rep>(unit.pod_count()));
}

bool is_gain(const Nomination& hold, double shortfall) {
  return shortfall < hold.hold.least_shortfall - kShortfallTolerance;
}

Plan move_to(const Unit& unit, HoldChoice choice) {
  Nomination& hold = *unit.hold();
  if (!unit.has_topology()) keep_members_in_place(choice.placements);  // With topology, each rank has its own place.
  Plan plan{ReplanHold{.hold = &hold, .placements = std::move(choice.placements)}};
  if (is_gain(hold, choice.shortfall)) plan.emplace_back(RecordGain{&hold, choice.shortfall});
  return plan;
}

constraints::NodeSet unheld_nodes_for(const Unit& unit, const Trial::HoldTest& binds, NodeIndex& index) {
  constraints::NodeSet nodes;
  for (const PodSet* pod_set : unit.pod_sets()) nodes |= index.admitted(pod_set->shape());
  const Trial trial(binds);
  index.work().visits += index.held_nodes().size();
  for (const NodeId id : index.held_nodes()) {
    if (trial.is_held(index.order().node(id))) nodes.remove(id);
  }
  return nodes;
}

Plan give_up(const Unit& unit) { return {EndNomination{unit.hold()}}; }

}  // namespace

std::optional<Plan> HoldPlanner::plan(const Unit& unit, Wait& wait) {
  if (unit.is_trusted_daemon()) return plan_for_trusted_daemon(unit, wait);
  const Lack lack = lack_of(wait.refusal);
  const bool could_help = lack == Lack::Nodes || lack == Lack::Quota;
  std::optional<Plan> plan;
  if (const Nomination* hold = unit.hold()) {
    if (!could_help || !is_enabled_for(unit) || hold->pods.size() != unit.pod_count()) return give_up(unit);
    wait.retry_on(Requeue::OrderChanged);
    plan = hold->hold.nodes != 0 ? review_held_nodes(unit, wait) : review_held_quota(unit, wait);
  } else if (could_help) {
    plan = lack == Lack::Nodes ? hold_nodes(unit, wait) : hold_quota(unit, wait);
  }
  if (plan || !could_help || !unit.is_gang()) return plan;
  if (wait.in_line) name_hold_in_the_way(unit, state_, index_, wait);
  const bool may_time_out =
      unit.pod().is_placeholder() && unit.application().gang->room_since == kNever &&
      (unit.hold() != nullptr ? !unit.hold()->hold.plan.start : feasibility(unit, wait) == Feasible::No);
  return may_time_out ? start_time_out(unit, index_, wait) : std::nullopt;
}

// Such a pod holds its own node, whoever else holds that. The hold neither stalls nor counts against the bound.
std::optional<Plan> HoldPlanner::plan_for_trusted_daemon(const Unit& unit, Wait& wait) {
  Trial trial = without_holds(unit);
  const bool lacks_node = lack_of(wait.refusal) == Lack::Nodes;
  Node* node = lacks_node ? NodeSearch(index_, unit.pod().pod_set->shape(), trial, Room::Drained).first() : nullptr;
  if (unit.hold() != nullptr) return node == unit.pod().nominated_node ? std::nullopt : std::optional(give_up(unit));
  Pod* pod = node != nullptr ? first_eligible(unit, std::nullopt, state_.now(), wait) : nullptr;
  if (pod == nullptr) return std::nullopt;
  return Plan{hold_on_nodes(unit, {.placements = {{.pod = pod, .node = node}}}, state_.now())};
}

std::optional<Plan> HoldPlanner::hold_nodes(const Unit& unit, Wait& wait) {
  const Feasible feasible = feasibility(unit, wait);
  wait.needs_other_nodes = feasible == Feasible::No;
  if (wait.needs_other_nodes && unit.is_gang())
    wait.refusal = NoRoomForGang{.even_when_drained = unit.memory().gang_is_hopeless};
  if (feasible != Feasible::Yes || backs_off(unit, wait)) return std::nullopt;
  wait.in_line = true;
  wait.retry_on(Requeue::OrderChanged);
  if (!unit.is_gang() && drained_memory_of(unit).not_starved_as_of == state_.changes()) return std::nullopt;
  Pod* pod = is_enabled_for(unit) ? first_of_age(unit, wait) : nullptr;
  if (pod == nullptr || !is_near_front_of_queue(*pod, backlog_)) return std::nullopt;

  std::optional<Plan> plan;
  pacer_.run(unit.queue(), unit.memory().for_hold, state_.changes() + backlog_.line_changes(), wait, [&] {
    plan = search_nodes(unit, *pod);
    return plan.has_value();
  });
  if (pod != &unit.pod()) unit.memory().for_hold.version.reset();  // Its place in line is not that of its class.
  return plan;
}

// The cheap ways to fail come first.
std::optional<Plan> HoldPlanner::search_nodes(const Unit& unit, Pod& pod) {
  if (!unit.is_gang() && !could_be_starved(unit, index_)) {
    drained_memory_of(unit).not_starved_as_of = state_.changes();
    return std::nullopt;
  }
  const HoldRights rights(unit);
  const Trial::HoldTest binds = std::bind_front(&HoldRights::binds_new_hold, rights);
  index_.work().visits += state_.queues().root().holds.size();
  if (!displaced_by_hold(unit, 1, state_, binds)) return std::nullopt;
  const std::vector<Nomination*> rivals = planned_rivals_of(unit, state_, index_);
  if (std::ranges::any_of(rivals, [&](const Nomination* hold) { return binds(*hold); })) return std::nullopt;
  const constraints::NodeSet open = nodes_open_to_hold(unit, pod, backlog_, index_);
  std::optional<HoldChoice> choice = open.size() != 0 ? closest_nodes(unit, pod, index_, binds, open) : std::nullopt;
  auto displaced = choice ? displaced_by_hold(unit, count_nodes_of(choice->placements), state_, binds) : std::nullopt;
  if (!displaced) return std::nullopt;

  // A hold that is outranked on its nodes finds that out by itself, and then moves or ends.
  Plan plan;
  let_go_of_stalled_nodes(unit, choice->placements, plan);
  std::ranges::copy_if(rivals, std::back_inserter(*displaced),
                       [&](const Nomination* hold) { return std::ranges::count(*displaced, hold) == 0; });
  for (Nomination* hold : *displaced) {
    rights.is_only_stalled(*hold) ? let_go(*hold, plan) : plan.push_back(EndNomination{hold});
  }
  plan.emplace_back(hold_on_nodes(unit, std::move(*choice), state_.now()));
  return plan;
}

// Quota is held only once some is left, which smaller pods would take. The units ahead have then had their chance.
bool HoldPlanner::is_quota_worth_holding(const Unit& unit, const Refusal& refusal) const {
  return short_quota_in(refusal).left > 0 && is_enabled_for(unit) && !is_behind_planned_start(unit, *quota_in(refusal));
}

std::optional<Plan> HoldPlanner::hold_quota(const Unit& unit, Wait& wait) {
  if (!is_quota_worth_holding(unit, wait.refusal)) return std::nullopt;
  if (feasibility(unit, wait) != Feasible::Yes || backs_off(unit, wait)) return std::nullopt;
  Pod* pod = first_of_age(unit, wait);
  if (pod == nullptr) return std::nullopt;

  Nominate nominate{.kind = NominationKind::Hold,
                    .hold = {.queue = &unit.queue(),
                             .priority = unit.priority(),
                             .quotas = quotas_to_hold(*pod->application, wait.refusal),
                             .size = unit.quota_size(),
                             .least_shortfall = short_quota_in(wait.refusal).shortfall,
                             .gained_at = first_gain_of(unit, state_.now())}};
  for (Pod* member : Unit(*pod).pods()) nominate.placements.push_back({.pod = member});
  return Plan{std::move(nominate)};
}

std::optional<Plan> HoldPlanner::review_held_nodes(const Unit& unit, Wait& wait) {
  if (lack_of(wait.refusal) == Lack::Quota && !fits_quota_but_for_borrowers(unit)) return give_up(unit);
  const bool goes_by_time = unit.hold()->hold.plan.is_trusted();
  if (std::optional<Plan> plan = unit.is_gang() && !goes_by_time ? take_freed_room(unit) : std::nullopt) return plan;
  if (const Instant due = next_review(unit); state_.now() < due) {
    wait.retry_at(due);
    return std::nullopt;
  }
  const std::optional<double> shortfall = shortfall_where_held(unit, index_);
  if (!shortfall) return give_up(unit);
  if (std::optional<Plan> plan = starts_.review_on_nodes(unit, wait)) return plan;
  std::optional<HoldChoice> closer = goes_by_time ? std::nullopt : closer_nodes(unit, *shortfall, wait);
  std::optional<Plan> plan = closer ? move_to(unit, std::move(*closer)) : note_progress(*unit.hold(), *shortfall, wait);
  if (!plan) unit.memory().hold_reviewed_at = state_.now();
  return plan;
}

std::optional<Plan> HoldPlanner::take_freed_room(const Unit& gang) {
  std::vector<Placement> moves = moves_to_freed_room(gang, index_);
  const auto is_other = [&](const Nomination& hold) { return &hold != gang.hold(); };
  if (!moves.empty() && displaced_by_hold(gang, count_nodes_after(*gang.hold(), moves), state_, is_other)) {
    return Plan{MoveHold{.hold = gang.hold(), .placements = std::move(moves)}};
  }
  gang.memory().gains_seen = index_.gains().count();
  return std::nullopt;
}

std::optional<Plan> HoldPlanner::review_held_quota(const Unit& unit, Wait& wait) {
  if (feasibility(unit, wait) == Feasible::No) return give_up(unit);
  if (lack_of(wait.refusal) == Lack::Nodes) {
    std::optional<Plan> plan = hold_nodes(unit, wait);
    if (!plan) plan = starts_.review_in_quota(unit, wait);
    return plan ? plan : note_progress(*unit.hold(), 0, wait);
  }
  const std::size_t quotas = quotas_to_hold(unit.application(), wait.refusal);
  if (quotas < unit.hold()->hold.quotas) return give_up(unit);
  std::optional<Plan> plan = quotas > unit.hold()->hold.quotas ? hold_quota(unit, wait) : std::nullopt;
  if (!plan) plan = starts_.review_in_quota(unit, wait);
  return plan ? plan : note_progress(*unit.hold(), short_quota_in(wait.refusal).shortfall, wait);
}

// A hold moves only to nodes that nobody else holds. So a move sets no other unit back, and moves come to an end.
std::optional<HoldChoice> HoldPlanner::closer_nodes(const Unit& unit, double shortfall, Wait& wait) {
  const double to_beat = shortfall - kShortfallTolerance;
  if (to_beat <= 0) return std::nullopt;

  const Trial::HoldTest binds = [&](const Nomination& hold) { return !is_held_for(hold, unit); };
  std::optional<HoldChoice> closer;
  const bool found = pacer_.run(unit.queue(), unit.memory().for_hold, state_.changes(), wait, [&] {
    if (!unit.is_gang()) return (closer = closer_unheld_node(unit, to_beat, index_)).has_value();
    closer = closest_nodes(unit, unit.pod(), index_, binds, unheld_nodes_for(unit, binds, index_));
    return closer && closer->shortfall < to_beat &&
           displaced_by_hold(unit, count_nodes_after(*unit.hold(), closer->placements), state_, binds);
  });
  return found ? closer : std::nullopt;
}

std::optional<Plan> HoldPlanner::note_progress(Nomination& hold, double shortfall, Wait& wait) const {
  if (is_gain(hold, shortfall)) return Plan{RecordGain{&hold, shortfall}};
  const Instant near_from = is_near_from(hold, state_);
  if (hold.hold.stalled && near_from <= state_.now()) return Plan{RecordGain{&hold, hold.hold.least_shortfall}};
  if (hold.hold.stalled) wait.retry_at(near_from);
  const Instant when = stalls_at(hold, state_);
  if (hold.hold.stalled || near_from <= std::max(when, state_.now())) return std::nullopt;
  if (when <= state_.now()) return Plan{MarkStalled{&hold}};
  wait.retry_at(when);
  return std::nullopt;
}

// After a failed start, and after an equal unit's hold has been let go.
bool HoldPlanner::backs_off(const Unit& unit, Wait& wait) const {
  for (const auto& [size, until] : unit.queue().hold_pauses) {
    if (until <= state_.now() || size != unit.quota_size()) continue;
    wait.retry_at(until);
    return true;
  }
  return first_eligible(unit, std::nullopt, state_.now(), wait) == nullptr;
}

Pod* HoldPlanner::first_of_age(const Unit& unit, Wait& wait) const {
  return first_eligible(unit, unit.is_gang() ? std::nullopt : std::optional(kSinglePodAge), state_.now(), wait);
}

}  // namespace alicorn::engine
