#include "engine/planning/nominees.h"

#include <algorithm>
#include <functional>

#include "engine/queueing/pod_set.h"
#include "engine/search/trial.h"

namespace alicorn::engine {
namespace {

// The state has the pod in its place already, so every check first takes it out.
class Nominee {
 public:
  Nominee(const Pod& pod, const Nominations& nominations, NodeIndex& index)
      : pod_(pod),
        nomination_(*pod.nomination),
        node_(*nomination_.node),
        shape_(pod.pod_set->pod_class->shape),
        nominations_(nominations),
        index_(index) {}

  // A nomination that is served need not leave room for others: theirs is yet to be freed. Nor need one borrower for
  // another.
  bool fits_its_node() const {
    Resources room = node_.free;
    for (const Pod* other : node_.nominees) {
      const bool yields =
          other == &pod_ || nomination_.is_served() || (nomination_.borrows && other->nomination->borrows);
      if (other->nomination->holds_room && yields) room += *other->size;
    }
    return pod_.size->fits_in(room) && rules_allow({}) && meets_pod_affinity();
  }

  bool fits_quota(bool before_other_nominations) const {
    return !quota_refusal(*pod_.application, *pod_.size, [&](const QuotaUsage& quota, const ResourceName& resource) {
      return quota.used[resource] + (before_other_nominations ? 0 : quota.nominated[resource] - charged(resource));
    });
  }

  Node* room_now() const {
    if (fits_quota(nomination_.kind == NominationKind::Preemption && nomination_.is_served()) && fits_its_node())
      return &node_;
    if (!fits_quota(/*before_other_nominations=*/false)) return nullptr;
    const auto other = index_.find(shape_);
    return other && index_.allows(shape_, **other, {itself()}) ? *other : nullptr;
  }

  bool will_fit() const {
    const Trial trial;
    const auto load = [&](const QuotaUsage& quota, const ResourceName& r) {
      return trial.load_soon(quota, r) - charged(r);
    };
    if (quota_refusal(*pod_.application, *pod_.size, load)) return false;
    if (std::ranges::any_of(*pod_.size, [&](const auto& e) { return trial.free_soon(node_, e.name) < 0; }))
      return false;
    return rules_allow(trial.moves_soon(node_));
  }

 private:
  // Nominations count on earlier ones, so none may depend on a later one, or two could wait for each other or end each
  // other for ever. Ports and anti-affinity keep later nominees out of the way by themselves.
  bool rules_allow(constraints::Trial moves) const {
    const PeerRulesSpec& rules = pod_.spec->peer_rules;
    moves.push_back(itself());
    if (rules.affinity.empty()) {  // Spares a look at every nomination.
      const bool allowed = index_.allows(shape_, node_, moves);
      if (allowed || rules.spread.empty()) return allowed;
    }
    for (const Pod* other : nominations_.holders(NominationKind::Preemption)) {
      if (other->nomination->serial <= nomination_.serial) continue;
      moves.push_back({.constraints = &other->constraints, .node = other->nomination->node->id, .pods = -1});
    }
    return index_.allows(shape_, node_, moves);
  }

  bool meets_pod_affinity() const {
    return index_.meets_pod_affinity(
        shape_, node_, nomination_.kind == NominationKind::Swap ? constraints::Trial{itself()} : constraints::Trial());
  }

  constraints::Move itself() const { return {.constraints = &pod_.constraints, .node = node_.id, .pods = -1}; }
  Total charged(const ResourceName& resource) const {
    return nomination_.kind == NominationKind::Preemption ? (*pod_.size)[resource] : 0;
  }

  const Pod& pod_;
  const Nomination& nomination_;
  Node& node_;
  const Shape& shape_;
  const Nominations& nominations_;
  NodeIndex& index_;
};

}  // namespace

Decision decide_for_nominee(Pod& pod, const Nominations& nominations, NodeIndex& index) {
  const Nomination& nomination = *pod.nomination;
  const Nominee nominee(pod, nominations, index);
  const bool is_swap = nomination.kind == NominationKind::Swap;
  if (is_swap && nomination.victims.empty()) {
    return nominee.fits_its_node() ? Plan{Place{.pod = &pod, .node = nomination.node}} : Plan{EndNomination{&pod}};
  }
  if (is_swap && !nomination.victims.front()->overdue) return wait_for(AwaitsVictims{});

  if (Node* node = nominee.room_now()) return Plan{Place{.pod = &pod, .node = node}};
  if (!is_swap && !nominee.will_fit()) return Plan{EndNomination{&pod}};
  return std::unexpected(Wait{.refusal = AwaitsVictims{}, .placements_may_help = true});
}

}  // namespace alicorn::engine
