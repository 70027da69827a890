#include "engine/planning/nominees.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "engine/planning/gang_search/gang_search.h"
#include "engine/planning/limits.h"
#include "engine/planning/placer.h"
#include "engine/queueing/pod_set.h"
#include "engine/search/trial.h"

namespace alicorn::engine {
namespace {

// The state has the pods in their places already, so every check first takes them out.
class NominatedUnit {
 public:
  NominatedUnit(const Nomination& nomination, const Nominations& nominations, NodeIndex& index)
      : nomination_(nomination),
        first_(*nomination.pods.front()),
        unit_(*nomination.pods.front()),
        nominations_(nominations),
        index_(index) {
    for (const Pod* pod : nomination.pods) {
      size_ += *pod->size;
      size_by_node_[pod->nominated_node] += *pod->size;
    }
  }

  bool fits_its_nodes() const {
    const auto has_room = [&](const auto& entry) { return entry.second.fits_in(room_now_on(*entry.first)); };
    return std::ranges::all_of(size_by_node_, has_room) && !awaits_victim_on_held_node() && rules_allow(Room::Free) &&
           meets_pod_affinity();
  }

  // Those of a placeholder come free a little later than its room.
  bool awaits_only_devices() const {
    const Shape& shape = first_.pod_set->shape();
    const Node& node = *first_.nominated_node;
    return shape->constraints.devices && !index_.allows(shape, node, {departure_of(first_, node)}) &&
           index_.allows(shape, node, {departure_of(first_, node)}, When::Soon);
  }

  bool fits_quota(bool before_other_nominations) const {
    return !quota_refusal(*first_.application, size_, [&](const QuotaUsage& quota, const ResourceName& resource) {
      return quota.used[resource] + (before_other_nominations ? 0 : quota.nominated[resource] - charged(resource));
    });
  }

  Node* other_node_with_room() const {
    if (unit_.is_gang() || !fits_quota(/*before_other_nominations=*/false)) return nullptr;
    const Shape& shape = first_.pod_set->shape();
    const auto other = find_free_node(index_, shape);
    return other && index_.allows(shape, **other, {departure_of(first_, *first_.nominated_node)}) ? *other : nullptr;
  }

  bool will_fit() const {
    const auto load = [&](const QuotaUsage& quota, const ResourceName& resource) {
      return quota.taken(resource) - quota.leaving[resource] - charged(resource);
    };
    const Trial trial([this](const Nomination& hold) { return is_more_urgent_foreign(hold); });
    const auto will_have_room = [&](const auto& entry) {
      return std::ranges::all_of(entry.second,
                                 [&](const auto& e) { return trial.room(*entry.first, e.name, Room::Soon) >= 0; });
    };
    return !quota_refusal(*first_.application, size_, load) && std::ranges::all_of(size_by_node_, will_have_room) &&
           rules_allow(Room::Soon);
  }

 private:
  // The free room of a held node may be the holder's.
  bool awaits_victim_on_held_node() const {
    return std::ranges::any_of(nomination_.victims, [&](const Pod* victim) {
      return !victim->node->holds.empty() && victim->frees_room() && size_by_node_.contains(victim->node);
    });
  }

  // The other scheduler would only preempt our pod. A swap adds nothing to its node, so it need not care.
  bool is_more_urgent_foreign(const Nomination& other) const {
    return other.kind == NominationKind::Foreign && nomination_.takes_room &&
           other.pods.front()->spec->priority > first_.spec->priority;
  }

  // A unit whose victims have gone need not leave room for others, whose room is yet to be freed. A unit without
  // victims need not leave room for others without victims.
  Resources room_now_on(const Node& node) const {
    Resources room = node.free;
    for (const Pod* nominee : node.nominees) {
      const Nomination& other = *nominee->nomination;
      const bool yields = &other == &nomination_ || nomination_.victims_have_gone() ||
                          (nomination_.without_victims && other.without_victims);
      if (other.takes_room && yields) room += *nominee->size;
      if (is_more_urgent_foreign(other)) room -= *nominee->size;
    }
    return room;
  }

  // Nominations count on earlier ones, so none may depend on a later one, or two could wait for each other or end each
  // other for ever. Ports and anti-affinity keep later nominees out of the way by themselves.
  bool rules_allow(Room room) const {
    if (nomination_.kind != NominationKind::Swap && !still_meets_topology(unit_, nomination_, index_)) return false;
    const auto any_has = [&](auto rules) {
      return std::ranges::any_of(nomination_.pods,
                                 [&](const Pod* pod) { return !((*pod->spec->peer_rules).*rules).empty(); });
    };
    if (!any_has(&PeerRulesSpec::affinity)) {  // Spares a look at every nomination.
      const bool allowed = rules_allow_each(room, {});
      if (allowed || !any_has(&PeerRulesSpec::spread)) return allowed;
    }
    constraints::Trial without_later;
    for (const Nomination* other : nominations_.of_kind(NominationKind::Preemption)) {
      if (other->serial <= nomination_.serial) continue;
      for (const Pod* pod : other->pods) without_later.add(departure_of(*pod, *pod->nominated_node));
    }
    return rules_allow_each(room, std::move(without_later));
  }

  // With Room::Soon, each pod is judged without the unit's victims and the other pods that are leaving its node.
  bool rules_allow_each(Room room, constraints::Trial moves) const {
    const auto goes = [&](const Pod& pod) { return room == Room::Soon && pod.frees_room(); };
    for (const Pod* pod : nomination_.pods) moves.add(departure_of(*pod, *pod->nominated_node));
    for (const Pod* victim : nomination_.victims) {
      if (goes(*victim)) moves.add(departure_of(*victim, *victim->node));
    }
    return std::ranges::all_of(nomination_.pods, [&](const Pod* pod) {
      const Node& node = *pod->nominated_node;
      const auto move_others = [&](auto move_of) {
        for (const Pod* other : node.pods) {
          if (goes(*other) && other->awaited_by != &nomination_) moves.add(move_of(*other, node));
        }
      };
      move_others(departure_of);
      const bool allowed =
          pod->spec->unsupported->empty() &&
          index_.allows(pod->pod_set->shape(), node, moves, room == Room::Soon ? When::Soon : When::Now);
      move_others(arrival_of);
      moves.add(arrival_of(*pod, node));
      return allowed;
    });
  }

  bool meets_pod_affinity() const {
    constraints::Trial moves;
    if (nomination_.kind == NominationKind::Swap) moves.add(departure_of(first_, *first_.nominated_node));
    return std::ranges::all_of(nomination_.pods, [&](const Pod* pod) {
      const bool met = index_.meets_pod_affinity(pod->pod_set->shape(), *pod->nominated_node, moves);
      moves.add(arrival_of(*pod, *pod->nominated_node));
      return met;
    });
  }

  Total charged(const ResourceName& resource) const {
    return nomination_.kind == NominationKind::Preemption ? size_[resource] : 0;
  }

  const Nomination& nomination_;
  const Pod& first_;
  Unit unit_;
  const Nominations& nominations_;
  NodeIndex& index_;
  Resources size_;
  absl::flat_hash_map<const Node*, Resources> size_by_node_;
};

Plan place_as_nominated(const Nomination& nomination) {
  Plan plan;
  for (Pod* pod : nomination.pods) plan.emplace_back(Place{.pod = pod, .node = pod->nominated_node});
  return plan;
}

}  // namespace

Decision follow_nomination(Nomination& nomination, const Nominations& nominations, NodeIndex& index) {
  const bool is_swap = nomination.kind == NominationKind::Swap;
  if (is_swap && !nomination.victims.empty() && !nomination.victims.front()->overdue)
    return wait_for(AwaitsPlaceholder{});

  const NominatedUnit unit(nomination, nominations, index);
  if (is_swap && nomination.victims.empty()) {
    if (unit.fits_its_nodes()) return place_as_nominated(nomination);
    return unit.awaits_only_devices() ? wait_for(AwaitsPlaceholder{}) : Plan{EndNomination{&nomination}};
  }
  if (unit.fits_quota(!is_swap && nomination.victims_have_gone()) && unit.fits_its_nodes())
    return place_as_nominated(nomination);
  if (Node* node = unit.other_node_with_room()) return Plan{Place{.pod = nomination.pods.front(), .node = node}};
  if (is_swap) return wait_for(AwaitsPlaceholder{}, Requeue::PodPlaced);
  return unit.will_fit() ? wait_for(AwaitsVictims{}, Requeue::PodPlaced) : Plan{EndNomination{&nomination}};
}

}  // namespace alicorn::engine
