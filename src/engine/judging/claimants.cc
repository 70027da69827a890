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
    return pod_.size->fits_in(room) && rules_allow({}) && has_company();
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
  // Claims count on earlier ones, so none may depend on a later one, or two could wait for each other or end each other
  // for ever. Ports and anti-affinity keep later claimants out of the way by themselves.
  bool rules_allow(constraints::Trial moves) const {
    const PeerRulesSpec& rules = pod_.spec->peer_rules;
    moves.push_back(itself());
    if (rules.affinity.empty()) {  // Spares a look at every claim.
      const bool allowed = finder_.allows(shape_, node_, moves);
      if (allowed || rules.spread.empty()) return allowed;
    }
    for (const Pod* other : claims_.holders(ClaimKind::Preemption)) {
      if (other->claim->serial <= claim_.serial) continue;
      moves.push_back({.occupant = &other->occupant, .node = other->claim->node->id, .pods = -1});
    }
    return finder_.allows(shape_, node_, moves);
  }

  bool has_company() const {
    return finder_.has_company(shape_, node_,
                               claim_.kind == ClaimKind::Swap ? constraints::Trial{itself()} : constraints::Trial());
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
