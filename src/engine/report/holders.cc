#include "engine/report/holders.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace alicorn::engine {
namespace {

struct Share {
  const Application* application;  // Null for pods that are in none.
  const Resources* used;
  Total weight;
};

HeldBy holding_of(const Share& share) {
  HeldBy holder = {
      .application = "(other schedulers)", .used = share.used->to_map(), .weight = saturated(share.weight)};
  if (share.application == nullptr) return holder;
  holder.application = share.application->id;
  holder.namespace_name = share.application->namespace_name();
  holder.queue = share.application->queue->path;
  holder.user = share.application->user.name;
  return holder;
}

std::vector<HeldBy> sums_by_queue_and_namespace(const std::vector<Share>& shares) {
  std::map<std::pair<std::string_view, std::string_view>, std::pair<Resources, Total>> sums;
  for (const Share& share : shares) {
    if (share.application == nullptr) continue;
    auto& [used, weight] = sums[{share.application->queue->path, share.application->namespace_name()}];
    used += *share.used;
    weight += share.weight;
  }
  std::vector<HeldBy> holders;
  holders.reserve(sums.size());
  for (const auto& [key, sum] : sums) {
    holders.push_back({.namespace_name = std::string(key.second),
                       .queue = std::string(key.first),
                       .used = sum.first.to_map(),
                       .weight = saturated(sum.second)});
  }
  return holders;
}

Holders holders_among(std::vector<Share> shares) {
  const auto key = [](const Share& s) {
    return std::pair(-s.weight, s.application != nullptr ? std::string_view(s.application->id) : "");
  };
  const std::size_t count = std::min(shares.size(), Holders::kMostNamed);
  std::ranges::partial_sort(shares, shares.begin() + static_cast<std::ptrdiff_t>(count), {}, key);
  Holders holders = {.sums = sums_by_queue_and_namespace(shares)};
  for (std::size_t i = 0; i < count; ++i) holders.largest.push_back(holding_of(shares[i]));
  return holders;
}

// Without a resource, those that hold a slot.
void add_shares(const Queue& queue, const Account* account, const ResourceName* resource, std::vector<Share>& shares) {
  for (const Application* application : queue.applications) {
    if (account != nullptr && std::ranges::find(application->accounts, account) == application->accounts.end())
      continue;
    const Total weight = resource != nullptr ? application->used[*resource] : static_cast<Total>(application->has_slot);
    if (weight > 0) shares.push_back({application, &application->used, weight});
  }
  for (const auto& [path, child] : queue.children) add_shares(*child, account, resource, shares);
}

}  // namespace

Holders sole_holder(const Application& application) { return holders_among({{&application, &application.used, 1}}); }

Holders holders_of_slots(const Queue& queue, const Account* account) {
  std::vector<Share> shares;
  add_shares(queue, account, nullptr, shares);
  return holders_among(std::move(shares));
}

Holders holders_of_quota(const Queue& queue, const Account* account, const ResourceName& resource) {
  std::vector<Share> shares;
  add_shares(queue, account, &resource, shares);
  return holders_among(std::move(shares));
}

Holders holders_of_nodes(const Shape& shape, const NodeCounts& counts, NodeIndex& index) {
  if (counts.nearest == nullptr || counts.nearest_rule || !shape->size->fits_in(counts.nearest->capacity)) return {};
  const auto* lacking =
      std::ranges::find_if(*shape->size, [&](const auto& e) { return e.amount > counts.nearest_free[e.name]; });
  if (lacking == shape->size->end()) {
    if (counts.nearest->holds.empty()) return {};
    const HoldOnNode& hold = counts.nearest->holds.front();
    const Application* holder = hold.nomination->application;
    return holder != nullptr ? sole_holder(*holder) : holders_among({{nullptr, &hold.size, 1}});
  }

  absl::flat_hash_map<const Application*, Resources> used;
  index.admitted(shape).for_each([&](NodeId node) {
    for (const Pod* pod : index.order().node(node).pods) used[pod->application] += *pod->size;
  });
  std::vector<Share> shares;
  for (const auto& [application, sum] : used) {
    if (sum[lacking->name] > 0) shares.push_back({application, &sum, sum[lacking->name]});
  }
  return holders_among(std::move(shares));
}

std::size_t pods_ahead_of(const Pod& pod, const Backlog& backlog) {
  const ApplicationKey& own = pod.pod_set->owner->key;
  std::size_t ahead = 0;
  for (const Application* application : pod.application->queue->applications) {
    for (const PodSet& pod_set : backlog.pod_sets_of(*application)) {
      if (application != pod.application) {
        ahead += pod_set.owner->key < own ? pod_set.pods.size() : 0;
      } else if (pod_set.pod_class->with_gang == pod.is_placed_with_gang()) {
        ahead += std::ranges::count_if(pod_set.pods, [&](const Pod* other) { return MostUrgentFirst()(other, &pod); });
      }
    }
  }
  return ahead;
}

}  // namespace alicorn::engine
