#include "engine/planning/whole_gang.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <queue>
#include <utility>

namespace alicorn::engine {
namespace {

struct RankedNode {
  double score = 0;
  Node* node = nullptr;

  bool operator>(const RankedNode& other) const {
    return score != other.score ? score > other.score : node->name > other.node->name;
  }
};

}  // namespace

WholeGang::WholeGang(const Application& application, const Backlog& backlog, NodeIndex& index, std::size_t& visits)
    : index_(index), visits_(visits) {
  auto found = static_cast<std::int64_t>(application.gang->holding);
  for (const PodSet& pod_set : backlog.pod_sets_of(application)) {
    const Shape& shape = pod_set.pod_class->shape;
    if (const Pod* nominee = pod_set.pod_class->nominee) {
      found -= nominee->is_placeholder() && nominee->is_reserver() ? 1 : 0;
      continue;
    }
    // A trial cannot promise volumes. Only a placeholder that somebody made by hand has any.
    if (!pod_set.pod_class->placeholder || !shape->unsupported.empty() || shape->constraints.volumes) continue;
    unplaced_.emplace_back(pod_set.pods.begin(), pod_set.pods.end());
    has_peer_rules_ |= static_cast<bool>(shape->constraints.rules);
    found += std::ssize(pod_set.pods);
  }
  all_can_be_tried_ = found == application.gang->spec().members && (!has_peer_rules_ || found <= kMostWithPeerRules);
  // The large go first, or the small would leave them only scraps.
  std::ranges::sort(unplaced_, [](const Unplaced& a, const Unplaced& b) {
    return a[0]->size != b[0]->size ? *a[0]->size > *b[0]->size : OldestFirst()(a[0], b[0]);
  });
}

// In rounds, since one group may need another for company.
bool WholeGang::place() {
  for (bool progress = all_can_be_tried_; progress;) {
    progress = false;
    for (Unplaced& pods : unplaced_) progress |= place_some(pods);
    std::erase_if(unplaced_, [](const Unplaced& pods) { return pods.empty(); });
  }
  return all_can_be_tried_ && unplaced_.empty();
}

// Of the nodes that the trial has not used, n pods can want only the first n that take them. Rules about other pods
// may close any of those on the way.
std::vector<Node*> WholeGang::candidates_for(const Unplaced& pods) {
  const Shape& shape = pods.front()->pod_set->pod_class->shape;
  const auto checks = index_.checks_for(shape);
  const auto is_open = [&](const Node& node) {
    ++visits_;
    if (node.reservations != 0) return false;
    return has_peer_rules_ ? checks->filter().admitted.contains(node.id) : !checks->refusal(node.id);
  };
  std::vector<Node*> nodes;
  index_.order().first(*shape->size, [&](Node& node) {
    if (!used_.contains(&node) && is_open(node)) nodes.push_back(&node);
    return !has_peer_rules_ && nodes.size() == pods.size();
  });
  std::ranges::copy_if(used_, std::back_inserter(nodes), [&](const Node* node) { return is_open(*node); });
  return nodes;
}

bool WholeGang::place_some(Unplaced& pods) {
  if (quota_refusal_of(*pods.front())) return false;
  const Shape& shape = pods.front()->pod_set->pod_class->shape;
  std::priority_queue<RankedNode, std::vector<RankedNode>, std::greater<>> nodes;
  const auto offer = [&](Node& node) {
    const Resources free = trial_.free_now(node);
    if (shape->size->fits_in(free)) nodes.push({.score = index_.order().score_of(node, free), .node = &node});
  };
  for (Node* node : candidates_for(pods)) offer(*node);

  const std::size_t before = pods.size();
  while (!pods.empty() && !quota_refusal_of(*pods.front())) {
    const auto checks = has_peer_rules_ ? index_.checks_for(shape, trial_.arrivals()) : index_.checks_for(shape);
    while (!nodes.empty() && checks->refusal(nodes.top().node->id)) nodes.pop();  // Until the next round.
    if (nodes.empty()) break;
    visits_ += has_peer_rules_ ? plan_.size() : 1;
    Node& node = *nodes.top().node;
    nodes.pop();
    trial_.add(*pods.front(), node);
    used_.insert(&node);
    plan_.emplace_back(Place{.pod = pods.front(), .node = &node});
    pods.pop_front();
    offer(node);
  }
  return pods.size() != before;
}

std::optional<PreemptionStatus> WholeGang::preempt(Preemptor& preemptor) {
  if (!all_can_be_tried_) return PreemptionStatus::NoUse;
  const std::size_t last_visit = visits_ + kMostVisits;
  for (const Unplaced& pods : unplaced_) {
    for (Pod* pod : pods) {
      if (visits_ > last_visit) return PreemptionStatus::NotEnough;
      const std::optional<Refusal> refusal = quota_refusal_of(*pod);
      if (refusal && std::holds_alternative<AccountFull>(*refusal)) return PreemptionStatus::NoUse;
      if (const std::optional<PreemptionStatus> obstacle = preemptor.obstacle(*pod, trial_)) return obstacle;
      Preemptor::Outcome nomination = preemptor.for_guarantee(*pod, trial_);
      if (!nomination) return nomination.error();
      trial_.add(*pod, *nomination->node);
      plan_.emplace_back(std::move(*nomination));
    }
  }
  return std::nullopt;
}

std::optional<Refusal> WholeGang::quota_refusal_of(const Pod& pod) const {
  return quota_refusal(*pod.application, *pod.size, std::bind_front(&Trial::load_now, &trial_));
}

}  // namespace alicorn::engine
