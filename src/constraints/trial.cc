#include "constraints/trial.h"

#include <algorithm>

#include "constraints/peers/domain_counts.h"

namespace alicorn::constraints {

Trial::Trial(std::initializer_list<Move> moves) {
  for (const Move& move : moves) add(move);
}

Trial::Trial(const Trial& other)
    : moves_(other.moves_), by_node_(other.by_node_), supposed_(other.supposed_), volumes_(other.volumes_) {
  if (other.devices_) devices_ = std::make_unique<TrialDevices>(*other.devices_);
  for (auto& [present, supposed] : supposed_) {
    if (supposed.counts) supposed.counts = std::make_shared<DomainCounts>(*supposed.counts);
  }
}

void Trial::add(const Move& move) {
  moves_.push_back(move);
  auto& on_node = by_node_[move.node];
  if (const auto* opposite = std::ranges::find(on_node, move.reversed()); opposite != on_node.end()) {
    on_node.erase(opposite);
    if (on_node.empty()) by_node_.erase(move.node);
  } else {
    on_node.push_back(move);
  }
}

TrialDevices& Trial::devices() const {
  if (!devices_) devices_ = std::make_unique<TrialDevices>();
  return *devices_;
}

std::span<const Move> Trial::on(NodeId node) const {
  const auto found = by_node_.find(node);
  return found == by_node_.end() ? std::span<const Move>() : found->second;
}

std::shared_ptr<const DomainCounts> Trial::applied_to(const std::shared_ptr<DomainCounts>& present,
                                                      absl::FunctionRef<int(const PodConstraints&)> weight) const {
  if (moves_.empty()) return present;
  auto& [counts, moves_applied] = supposed_[present];
  for (; moves_applied < moves_.size(); ++moves_applied) {
    const Move& move = moves_[moves_applied];
    const int times = weight(*move.constraints);
    if (times == 0) continue;
    if (!counts) counts = std::make_shared<DomainCounts>(*present);
    counts->add(move.node, times * move.pods);
  }
  return counts ? counts : present;
}

}  // namespace alicorn::constraints
