#include "engine/search/trial.h"

#include <algorithm>

namespace alicorn::engine {

void Trial::add(const Pod& pod, const Node& node) {
  arrivals_.push_back({.constraints = &pod.constraints, .node = node.id, .pods = 1});
  changes_[&node] += *pod.size;
  for (const QuotaUsage& queue : PathToRoot(*pod.application->queue)) changes_[&queue] += *pod.size;
  for (const QuotaUsage* account : pod.application->accounts) changes_[account] += *pod.size;
}

void Trial::remove(const Pod& victim) {
  removed_.insert(&victim);
  changes_[victim.node] -= *victim.size;
  for (const QuotaUsage& queue : PathToRoot(*victim.application->queue)) changes_[&queue] -= *victim.size;
}

void Trial::restore(const Pod& victim) {
  removed_.erase(&victim);
  changes_[victim.node] += *victim.size;
  for (const QuotaUsage& queue : PathToRoot(*victim.application->queue)) changes_[&queue] += *victim.size;
}

Resources Trial::free_now(const Node& node) const {
  Resources free = node.free;
  if (const auto change = changes_.find(&node); change != changes_.end()) free -= change->second;
  return free;
}

Total Trial::load_now(const QuotaUsage& quota, const ResourceName& resource) const {
  return quota.taken(resource) + change_in(&quota, resource);
}

Total Trial::free_soon(const Node& node, const ResourceName& resource) const {
  return node.free[resource] + node.leaving[resource] - change_in(&node, resource);
}

bool Trial::fits_soon(const Resources& size, const Node& node) const {
  return std::ranges::all_of(size, [&](const auto& entry) { return entry.amount <= free_soon(node, entry.name); });
}

Total Trial::load_soon(const QuotaUsage& quota, const ResourceName& resource) const {
  return load_now(quota, resource) - quota.leaving[resource];
}

constraints::Trial Trial::moves_soon(const Node& node) const {
  constraints::Trial moves = arrivals_;
  for (const Pod* pod : node.pods) {
    if (lacks(*pod)) moves.push_back({.constraints = &pod->constraints, .node = node.id, .pods = -1});
  }
  return moves;
}

Total Trial::change_in(const void* holder, const ResourceName& resource) const {
  const auto change = changes_.find(holder);
  return change == changes_.end() ? 0 : change->second[resource];
}

}  // namespace alicorn::engine
