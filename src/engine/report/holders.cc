#include "engine/report/holders.h"

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace alicorn::engine {
namespace {

// In the queue's subtree. With an account, only those that are charged to it.
void for_each_application(const Queue& queue, const Account* account,
                          absl::FunctionRef<void(const Application&)> visit) {
  for (const Application* application : queue.applications) {
    if (account == nullptr || std::ranges::count(application->accounts, account) != 0) visit(*application);
  }
  for (const auto& [path, child] : queue.children) for_each_application(*child, account, visit);
}

struct Share {
  const Application* application = nullptr;  // Null for pods that are in none.
  Resources used;
  Resources placeholders;
  Resources held;
  Total weight = 0;
};

HeldBy amounts_of(const Share& share) {
  return {.used = share.used.to_map(),
          .placeholders = share.placeholders.to_map(),
          .held = share.held.to_map(),
          .weight = saturated(share.weight)};
}

HeldBy holding_of(const Share& share) {
  HeldBy holder = amounts_of(share);
  holder.is_foreign = share.application == nullptr;
  if (holder.is_foreign) return holder;
  holder.application = share.application->id;
  holder.namespace_name = share.application->namespace_name();
  holder.queue = share.application->queue->path;
  holder.user = share.application->user.name;
  return holder;
}

// Keeps the largest shares, and adds up the others by queue. The pods of other schedulers are in no queue, so they are
// always named.
class HolderList {
 public:
  void add(Share share) {
    const auto key = [](const Share& s) {
      return std::tuple(s.application != nullptr, -s.weight,
                        s.application != nullptr ? std::string_view(s.application->id) : "");
    };
    const auto place = std::ranges::upper_bound(named_, key(share), {}, key);
    named_.insert(place, std::move(share));
    if (named_.size() <= Holders::kMostNamed) return;
    add_to_queue(named_.back());
    named_.pop_back();
  }

  Holders holders() const {
    Holders holders;
    std::ranges::transform(named_, std::back_inserter(holders.named), holding_of);
    for (const auto& [queue, sum] : others_) {
      HeldBy& holder = holders.others.emplace_back(amounts_of(sum.first));
      holder.queue = queue;
      holder.applications = sum.second;
    }
    return holders;
  }

 private:
  void add_to_queue(const Share& share) {
    auto& [sum, applications] = others_[share.application->queue->path];
    sum.used += share.used;
    sum.placeholders += share.placeholders;
    sum.held += share.held;
    sum.weight += share.weight;
    ++applications;
  }

  std::vector<Share> named_;
  std::map<std::string_view, std::pair<Share, std::size_t>> others_;
};

Holders only(const Share& share) { return {.named = {holding_of(share)}}; }

Share share_of(const Application& application) {
  Share share{.application = &application, .used = application.used};
  if (application.gang) share.placeholders = application.gang->used;
  if (application.holds == 0 && !application.pod_group) return share;
  for (const Nomination* hold : quotas_of(application).front()->holds) {
    if (hold->application == &application) share.held += hold->hold.size;
  }
  return share;
}

// Without a resource, those that have or hold a slot.
Holders holders_of_limit(const Queue& queue, const Account* account, const ResourceName* resource, const Unit& asker) {
  HolderList list;
  for_each_application(queue, account, [&](const Application& application) {
    if (application.used.empty() && !application.has_slot && application.holds == 0 && !application.pod_group) return;
    Share share = share_of(application);
    if (asker.hold() != nullptr && &application == &asker.application()) share.held -= asker.hold()->hold.size;
    share.weight = resource != nullptr ? share.used[*resource] + share.held[*resource]
                                       : static_cast<Total>(application.has_slot || !share.held.empty());
    if (share.weight > 0) list.add(std::move(share));
  });
  return list.holders();
}

using SharesByApplication = absl::flat_hash_map<const Application*, Share>;

void add_pods_of(const Node& node, SharesByApplication& shares) {
  for (const Pod* pod : node.pods) {
    Share& share = shares[pod->application];
    share.application = pod->application;
    share.used += *pod->size;
    if (pod->application != nullptr && pod->is_placeholder()) share.placeholders += *pod->size;
  }
}

// For a set with most of the cluster's nodes, a share is the application's total less its pods on the other nodes.
void for_each_share_on(const constraints::NodeSet& nodes, const State& state, NodeIndex& index,
                       absl::FunctionRef<void(Share)> visit) {
  SharesByApplication counted;
  if (2 * nodes.size() <= state.nodes().known_count()) {
    nodes.for_each([&](NodeId id) { add_pods_of(index.order().node(id), counted); });
    for (auto& [application, share] : counted) visit(std::move(share));
    return;
  }
  Share of_no_application;
  state.nodes().for_each_known([&](const Node& node) {
    if (nodes.contains(node.id)) {
      of_no_application.used += node.allocated;
      of_no_application.used += node.occupied;
    } else {
      add_pods_of(node, counted);
    }
  });
  for_each_application(state.queues().root(), nullptr, [&](const Application& application) {
    Share share{.application = &application, .used = application.used};
    if (application.gang) share.placeholders = application.gang->used;
    if (const auto elsewhere = counted.find(&application); elsewhere != counted.end()) {
      share.used -= elsewhere->second.used;
      share.placeholders -= elsewhere->second.placeholders;
    }
    of_no_application.used -= share.used;
    visit(std::move(share));
  });
  visit(std::move(of_no_application));
}

}  // namespace

Holders sole_holder(const Application& application) { return only(share_of(application)); }

Holders holders_of_slots(const Queue& queue, const Account* account, const Unit& asker) {
  return holders_of_limit(queue, account, nullptr, asker);
}

Holders holders_of_quota(const Queue& queue, const Account* account, const ResourceName& resource, const Unit& asker) {
  return holders_of_limit(queue, account, &resource, asker);
}

Resources placeholders_under(const Queue& queue, const Account* account) {
  Resources sum;
  for_each_application(queue, account, [&](const Application& application) {
    if (application.gang) sum += application.gang->used;
  });
  return sum;
}

Holders holders_of_nodes(const Shape& shape, const NodeCounts& counts, const State& state, NodeIndex& index) {
  if (counts.nearest == nullptr || counts.nearest_rule || !shape->size->fits_in(counts.nearest->capacity)) return {};
  const auto* lacking =
      std::ranges::find_if(*shape->size, [&](const auto& e) { return e.amount > counts.nearest_free[e.name]; });
  if (lacking == shape->size->end()) {
    if (counts.nearest->holds.empty()) return {};
    const HoldOnNode& hold = counts.nearest->holds.front();
    const Application* holder = hold.nomination->application;
    return holder != nullptr ? sole_holder(*holder) : only({.held = hold.size});
  }

  HolderList list;
  for_each_share_on(index.admitted(shape), state, index, [&](Share share) {
    share.weight = share.used[lacking->name];
    if (share.weight > 0) list.add(std::move(share));
  });
  return list.holders();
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
