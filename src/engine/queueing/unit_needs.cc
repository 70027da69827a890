#include "engine/queueing/unit_needs.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

#include "engine/search/member_sets.h"

namespace alicorn::engine {
namespace {

// Counting only some of a gang's members still gives a least need.
constexpr std::size_t kMostKindsOfMembers = 4;

// Members of one size, node filter and peer rules. Their shapes may differ in their claims.
struct KindOfMembers {
  absl::InlinedVector<const PodSet*, 1> pod_sets;
  std::int64_t count = 0;

  const Shape& shape() const { return pod_sets.front()->shape(); }
  bool takes(const Shape& other) const {
    return size_and_filter_of(other) == size_and_filter_of(shape()) &&
           other->constraints.rules == shape()->constraints.rules;
  }
  bool all_match(const PodSelector& selector, const NodeIndex& index) const {
    return std::ranges::all_of(pod_sets, [&](const PodSet* pod_set) {
      return index.pod_labels().selects(selector, *pod_set->shape()->constraints.profile);
    });
  }
};

// Other pods that a spread counts could make up for a full domain.
std::optional<Layout> spread_of_whole_gang(const KindOfMembers& members, NodeIndex& index) {
  const Shape& shape = members.shape();
  for (std::size_t i = 0; const SpreadConstraint& spread : shape->constraints.rules->spread) {
    const constraints::PodLabelIndex::Counts counts = index.spread_counts(shape, i++);
    if (!counts->all_zero() || !members.all_match(spread.selector, index)) continue;
    return Layout{.kind = Layout::Kind::Spread,
                  .label = spread.topology_key,
                  .max_skew = spread.max_skew,
                  .domains = std::cmp_less(counts->domain_count(), spread.min_domains) ? 0 : counts->domain_count()};
  }
  return std::nullopt;
}

Layout layout_of(const KindOfMembers& members, const Unit& gang, NodeIndex& index) {
  const std::string_view level = gang.has_topology() ? level_required_by_all(gang.pods(), index.topology_levels()) : "";
  if (!level.empty()) return {.kind = Layout::Kind::InOneDomain, .label = std::string(level)};
  const constraints::PeerRules& rules = members.shape()->constraints.rules;
  if (!rules) return {};
  for (const AffinityTerm& term : rules->anti_affinity) {
    if (members.all_match(term.selector, index))
      return {.kind = Layout::Kind::OneInEachDomain, .label = term.topology_key};
  }
  const bool is_whole_gang = std::cmp_equal(members.count, gang.pod_count());
  return is_whole_gang ? spread_of_whole_gang(members, index).value_or(Layout()) : Layout();
}

// Whether only a change to the unit's own application, or to the configuration, can end the wait.
bool waits_for_own_job(const Unit& unit, const Refusal& refusal) {
  if (std::holds_alternative<AwaitsGang>(refusal))
    return !unit.pod().is_placeholder() && unit.application().gang->keeps_pods_waiting();
  return std::holds_alternative<AwaitsGroup>(refusal) || std::holds_alternative<Unsupported>(refusal) ||
         std::holds_alternative<QueuePaused>(refusal);
}

// Whether its answer can depend on more than a NeedKey has.
bool depends_on_more_than_need(const Unit& unit, const Wait& wait, NodeIndex& index) {
  const PodGroup* group = unit.application().pod_group.get();
  const bool has_own_rights = unit.is_daemon() || unit.finishes_gang() || (group != nullptr && group->placed != 0);
  const bool may_time_out = unit.pod().is_placeholder() && unit.application().gang->room_since == kNever &&
                            (wait.needs_other_nodes || lack_of(wait.refusal) == Lack::Quota);
  const auto has_no_rule_in_the_way = [&](const PodSet* pod_set) {
    return index.rules_close_no_node(pod_set->shape());
  };
  const bool may_become_feasible = wait.needs_other_nodes && !wait.peers_close_all_nodes &&
                                   !std::ranges::all_of(unit.pod_sets(), has_no_rule_in_the_way);
  return has_own_rights || may_time_out || may_become_feasible || wait.is_for_chosen_devices ||
         wait.next_victim_search == VictimSearchDue::AfterAnyChange || lack_of(wait.refusal) == Lack::Other;
}

std::optional<NeedKey> need_of(const Unit& unit, const Wait& wait, NodeIndex& index) {
  if (unit.pod().nomination != nullptr || unit.hold() != nullptr) return std::nullopt;
  if (waits_for_own_job(unit, wait.refusal)) return NeedKey();
  if (depends_on_more_than_need(unit, wait, index)) return std::nullopt;
  const ClassKey& key = *unit.pod().pod_set->pod_class;
  const Lack lack = lack_of(wait.refusal);
  const bool could_use_room = lack == Lack::Nodes && !wait.peers_close_all_nodes && !wait.needs_other_nodes;
  return NeedKey{.lack = lack,
                 .user = key.user,
                 .group = key.group,
                 .slot_need = key.slot_need,
                 .namespace_name = unit.application().namespace_name(),
                 .priority = unit.priority(),
                 .is_gang = unit.is_gang(),
                 .has_run_limit = unit.run_limit() != kNoLimit,
                 .awaits_members = unit.awaits_members(),
                 .needs_other_nodes = wait.needs_other_nodes,
                 .quota = unit.quota_size(),
                 .room = could_use_room ? room_needed_by(unit, index) : RoomNeeded(),
                 .preemption_obstacle =
                     wait.next_victim_search == VictimSearchDue::Never ? std::optional(wait.preemption) : std::nullopt};
}

}  // namespace

RoomNeeded room_needed_by(const Unit& unit, NodeIndex& index) {
  const Shape& shape = unit.pod().pod_set->shape();
  if (unit.pod_count() == 1)
    return index.intern({.members = {{.size = shape->size, .filter = shape->filter, .count = 1}}});

  absl::InlinedVector<KindOfMembers, kMostKindsOfMembers> kinds;
  for (const PodSet* pod_set : unit.pod_sets()) {
    auto* kind = std::ranges::find_if(kinds, [&](const KindOfMembers& known) { return known.takes(pod_set->shape()); });
    if (kind == kinds.end() && kinds.size() == kMostKindsOfMembers) continue;
    if (kind == kinds.end()) kind = &kinds.emplace_back();
    kind->pod_sets.push_back(pod_set);
    kind->count += std::ssize(pod_set->pods);
  }
  RoomNeededKey need;
  for (const KindOfMembers& kind : kinds) {
    need.members.push_back({.size = kind.shape()->size,
                            .filter = kind.shape()->filter,
                            .count = kind.count,
                            .layout = layout_of(kind, unit, index)});
  }
  return index.intern(std::move(need));
}

RetryKey retry_key_of(const Unit& unit, const Wait& wait, NodeIndex& index) {
  return {.queue = &unit.queue(),
          .awaits_placements = wait.awaits(Requeue::PodPlaced),
          .awaits_order = wait.awaits(Requeue::OrderChanged),
          .need = need_of(unit, wait, index)};
}

std::uint64_t rule_changes_for(const RetryKey& key, const NodeIndex& index) {
  return index.rule_changes() + (key.need && key.need->needs_other_nodes ? index.lasting_changes() : 0);
}

}  // namespace alicorn::engine
