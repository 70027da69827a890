#include "engine/judging/claimants.h"

#include <algorithm>
#include <functional>

#include "engine/fit/trial.h"
#include "engine/ordering/lane.h"

namespace alicorn::engine {
namespace {

// The state has the pod in its place already, so every check first takes it out.
class Claimant {
 public:
  Claimant(const Pod& pod, const Claims& claims, NodeFinder& finder)
      : pod_(pod),
        claim_(*pod.claim),
        node_(*claim_.node),
        shape_(pod.lane->pod_class->shape),
        claims_(claims),
        finder_(finder) {}

  // A claim that is served need not leave room for others: theirs is yet to be freed. Nor need one borrower for
  // another.
  bool fits_its_node() const {
    Resources room = node_.free;
    for (const Pod* other : node_.claimants) {
      const bool yields = other == &pod_ || claim_.is_served() || (claim_.borrows && other->claim->borrows);
      if (other->claim->holds_room && yields) room += *other->size;
    }
    return pod_.size->fits_in(room) && rules_allow({});
  }

  bool fits_quota(bool before_other_claims) const {
    return !quota_refusal(*pod_.application, *pod_.size, [&](const Ledger& ledger, const ResourceName& resource) {
      return ledger.used[resource] + (before_other_claims ? 0 : ledger.claimed[resource] - charged(resource));
    });
  }

  Node* room_now() const {
    if (fits_quota(claim_.kind == ClaimKind::Preemption && claim_.is_served()) && fits_its_node()) return &node_;
    if (!fits_quota(/*before_other_claims=*/false)) return nullptr;
    const auto other = finder_.find(shape_);
    return other && finder_.allows(shape_, **other, {itself()}) ? *other : nullptr;
  }

  bool will_fit() const {
    const Trial trial;
    const auto load = [&](const Ledger& ledger, const ResourceName& r) {
      return trial.load_soon(ledger, r) - charged(r);
    };
    if (quota_refusal(*pod_.application, *pod_.size, load)) return false;
    if (std::ranges::any_of(*pod_.size, [&](const auto& e) { return trial.free_soon(node_, e.name) < 0; }))
      return false;
    return rules_allow(trial.moves_soon(node_));
  }

 private:
  // Ports and anti-affinity keep a later claimant out of this pod's way, but its spread binds only itself. If a later
  // claim could end this one, and had counted on it, the two would begin and end each other for ever.
  bool rules_allow(constraints::Trial moves) const {
    moves.push_back(itself());
    if (finder_.allows(shape_, node_, moves)) return true;
    if (pod_.spec->peer_rules.spread.empty()) return false;
    for (const Pod* other : claims_.holders(ClaimKind::Preemption)) {
      if (other->claim->serial <= claim_.serial) continue;
      moves.push_back({.occupant = &other->occupant, .node = other->claim->node->id, .pods = -1});
    }
    return finder_.allows(shape_, node_, moves);
  }

  constraints::Move itself() const { return {.occupant = &pod_.occupant, .node = node_.id, .pods = -1}; }
  Total charged(const ResourceName& resource) const {
    return claim_.kind == ClaimKind::Preemption ? (*pod_.size)[resource] : 0;
  }

  const Pod& pod_;
  const Claim& claim_;
  Node& node_;
  const Shape& shape_;
  const Claims& claims_;
  NodeFinder& finder_;
};

}  // namespace

Verdict judge_claimant(Pod& pod, const Claims& claims, NodeFinder& finder) {
  const Claim& claim = *pod.claim;
  const Claimant claimant(pod, claims, finder);
  const bool is_swap = claim.kind == ClaimKind::Swap;
  if (is_swap && claim.victims.empty()) {
    return claimant.fits_its_node() ? Plan{Place{.pod = &pod, .node = claim.node}} : Plan{GiveUpClaim{&pod}};
  }
  if (is_swap && !claim.victims.front()->overdue) return wait_for(AwaitsVictims{});

  if (Node* node = claimant.room_now()) return Plan{Place{.pod = &pod, .node = node}};
  if (!is_swap && !claimant.will_fit()) return Plan{GiveUpClaim{&pod}};
  return std::unexpected(Wait{.refusal = AwaitsVictims{}, .placements_may_help = true});
}

}  // namespace alicorn::engine
