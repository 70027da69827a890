#include "engine/search/node_order.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string_view>

namespace alicorn::engine {
namespace {

// Beyond the use of any node, even one that is far over its capacity.
constexpr double kFirstGpuScore = 1000;

// Pods without requests would never change a score, and so would all go to one node. The amounts are kube-scheduler's.
Amount best_effort_use_of(std::string_view resource) {
  if (resource == kVcore) return 100;
  return resource == kMemory ? Amount{200} << 20 : 0;
}

}  // namespace

void NodeOrder::set_policy(const NodeSortPolicy& policy, ResourceNames& names) {
  binpacking_ = policy.type == NodeSort::Binpacking;
  packs_gpus_ = policy.packs_gpus;
  weights_.clear();
  for (const auto& [name, weight] : policy.weights) {
    weights_.push_back({.resource = names.intern(name), .weight = weight, .best_effort_use = best_effort_use_of(name)});
  }
  for (const Rank& rank : ranks_) {
    if (rank.node != nullptr) update(*rank.node);
  }
}

void NodeOrder::update(Node& node) {
  if (index_of(node.id) >= ranks_.size()) ranks_.resize(index_of(node.id) + 1);
  Rank& rank = ranks_[index_of(node.id)];
  if (rank.node != nullptr) erase(rank);
  if (!node.known()) {
    rank = {};
    return;
  }
  rank = {.score = score_of(node, node.free),
          .node = &node,
          .ordinal = rank.ordinal,
          .has_pods_leaving = !node.leaving.empty()};
  insert(rank);
  // Rarely enough to cost no more than the comparisons of names that have led to it.
  if (rank.ordinal == 0 && ++updates_unnumbered_ > ranks_.size() / 4) number_nodes();
}

void NodeOrder::number_nodes() {
  updates_unnumbered_ = 0;
  std::vector<Rank*> by_name;
  for (Rank& rank : ranks_) {
    if (rank.node != nullptr) by_name.push_back(&rank);
  }
  std::ranges::sort(by_name, [](const Rank* a, const Rank* b) { return a->node->name < b->node->name; });
  for (std::uint32_t ordinal = 0; Rank* rank : by_name) rank->ordinal = ++ordinal;
  for (Block& block : blocks_) {
    for (Rank& rank : block.ranks) rank = ranks_[index_of(rank.node->id)];
  }
}

double NodeOrder::score_of(const Node& node, const Resources& free) const {
  double weighted_use = 0;
  double total_weight = 0;
  for (const auto& [name, weight, best_effort_use] : weights_) {
    const auto capacity = static_cast<double>(saturated(node.capacity[name]));
    if (capacity == 0) continue;
    weighted_use +=
        weight *
        (1 - static_cast<double>(saturated(free[name] - Total{best_effort_use} * node.best_effort_pods)) / capacity);
    total_weight += weight;
  }
  const double ratio = weighted_use / total_weight;
  const double use = std::isnan(ratio) ? 0 : ratio;
  if (packs_gpus_ && !node.gpu_resources.empty())
    return kFirstGpuScore + (2 * static_cast<double>(saturated(node.gpus_in(free)))) + std::min(use, 1.0);
  return binpacking_ ? 1 - use : use;
}

std::vector<NodeOrder::Block>::iterator NodeOrder::block_for(const Rank& rank) {
  return std::partition_point(blocks_.begin(), std::prev(blocks_.end()),
                              [&](const Block& block) { return block.ranks.back() < rank; });
}

void NodeOrder::insert(const Rank& rank) {
  if (blocks_.empty()) blocks_.emplace_back();
  const auto block = block_for(rank);
  block->ranks.insert(std::lower_bound(block->ranks.begin(), block->ranks.end(), rank), rank);
  block->cover(rank);
  if (block->ranks.size() <= kMaxBlockSize) return;

  const auto middle = block->ranks.begin() + (kMaxBlockSize / 2);
  Block upper{.ranks = {middle, block->ranks.end()}, .most_free = block->most_free};
  block->ranks.erase(middle, block->ranks.end());
  block->tight = false;
  blocks_.insert(std::next(block), std::move(upper));
}

void NodeOrder::erase(const Rank& rank) {
  const auto block = block_for(rank);
  block->ranks.erase(std::lower_bound(block->ranks.begin(), block->ranks.end(), rank));
  block->tight = false;

  const auto next = std::next(block);
  if (block->ranks.empty()) {
    blocks_.erase(block);
  } else if (next != blocks_.end() && block->ranks.size() + next->ranks.size() <= kMaxBlockSize / 2) {
    block->ranks.insert(block->ranks.end(), next->ranks.begin(), next->ranks.end());
    block->most_free.raise_to(next->most_free);
    blocks_.erase(next);
  }
}

void NodeOrder::Block::cover(const Rank& rank) {
  most_free.raise_to(rank.node->free);
  if (!rank.has_pods_leaving) return;
  Resources soon = rank.node->free;
  soon += rank.node->leaving;
  most_free.raise_to(soon);
}

void NodeOrder::Block::tighten() {
  most_free = {};
  for (const Rank& rank : ranks) cover(rank);
  tight = true;
}

}  // namespace alicorn::engine
