#include "engine/state/past_use.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <functional>
#include <numbers>
#include <string_view>

#include "base/limits.h"
#include "engine/state/node.h"

namespace alicorn::engine {
namespace {

// An advance sorts the waiting applications again, so with many it is paced to about a hundredth of a core.
constexpr Duration kShortestInterval = std::chrono::seconds(1);
constexpr Duration kPausePerEntry = std::chrono::microseconds(100);

// Less than one unit of the resource for a millisecond, at a half-life of a week.
constexpr double kNegligible = 1e-9;

double seconds_in(Duration duration) { return std::chrono::duration<double>(duration).count(); }

// What is left of a mean after that time.
double part_left(Duration elapsed, Duration half_life) {
  return std::exp2(-seconds_in(elapsed) / seconds_in(half_life));
}

// A mean times this is a sum of weighted seconds.
double mean_lifetime_in_seconds(Duration half_life) { return seconds_in(half_life) / std::numbers::ln2; }

double& amount_in(MeanUse& mean, const ResourceName& resource) {
  const auto found = std::ranges::find(mean, resource, &MeanUse::value_type::first);
  return found != mean.end() ? found->second : mean.emplace_back(resource, 0).second;
}

double dominant_share_of(const MeanUse& mean, const Queue& queue) {
  return dominant_share_against(mean, queue, std::mem_fn(&Queue::max));
}

bool remembers(const Queue* queue) { return queue != nullptr && queue->properties.half_life > Duration::zero(); }

// Room that is lent is its borrower's use, and room that has yet to come free is nobody's.
Resources idle_room_of(const Nomination& hold) {
  absl::flat_hash_set<const Node*> nodes;
  for (const Pod* pod : hold.pods) nodes.insert(pod->nominated_node);
  for (const KeptRoom& room : hold.hold.kept) nodes.insert(room.node);
  nodes.erase(nullptr);
  Resources idle;
  for (const Node* node : nodes) {
    for (const auto& [resource, amount] : std::ranges::find(node->holds, &hold, &HoldOnNode::nomination)->size)
      idle.add(resource, std::clamp<Total>(node->free[resource], 0, amount));
  }
  return idle;
}

}  // namespace

MeanUse use_that_orders(const Queue& queue, const Resources& in_use) {
  const bool decays = remembers(queue.parent);
  const double weight = decays ? 1 - part_left(kShortestInterval, queue.parent->properties.half_life) : 1;
  MeanUse mean = decays ? queue.past_use : MeanUse();
  for (const auto& [resource, used] : in_use) amount_in(mean, resource) += weight * static_cast<double>(used);
  return mean;
}

double decayed_share_of(const Queue& queue) { return dominant_share_of(use_that_orders(queue, queue.used), queue); }

void PastUse::advance_to(Instant now) {
  if (!queues_.has_had_half_life()) as_of_ = now;
  if (!queues_.has_had_half_life() || now < not_before_) return;
  const Duration elapsed = now - std::exchange(as_of_, now);

  decay(elapsed);
  for (const Queue* queue : queues_.all()) {
    charge({queue->path, ""}, queue->used, elapsed);
    if (!remembers(queue) || queue->applications.empty()) continue;
    for (const auto& [holder, account] : queue->accounts) {
      if (account.holder == AccountKind::User) charge({queue->path, account.name}, account.used, elapsed);
    }
  }
  for (const Nomination* hold : queues_.root().holds) charge_held_room(*hold, elapsed);
  publish_all(now);
}

void PastUse::publish_all(Instant now) {
  forget_least();
  std::size_t entries = means_.size();
  const std::vector<Queue*> queues = queues_.all();
  for (Queue* queue : queues) {
    publish(*queue);
    for (auto& [holder, account] : queue->accounts) publish(account);
    if (!remembers(queue) && !remembers(queue->parent)) continue;
    listener_.queue_changed(*queue);
    entries += queue->applications.size();
  }
  not_before_ = now + std::max(kShortestInterval, static_cast<Duration::rep>(entries) * kPausePerEntry);
  note_order(queues);
}

void PastUse::note_order(const std::vector<Queue*>& queues) {
  std::size_t hash = 0;
  for (const Queue* queue : queues) {
    if (!remembers(queue) || queue->pending.empty()) continue;
    std::vector<std::pair<double, std::string_view>> shares;
    shares.reserve(queue->children.size() + queue->accounts.size());
    for (const auto& [path, child] : queue->children) shares.emplace_back(decayed_share_of(*child), path);
    for (const auto& [holder, account] : queue->accounts) {
      if (!queue->applications.empty()) shares.emplace_back(account.past_share, account.name);
    }
    std::ranges::sort(shares);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      boost::hash_combine(hash, shares[i].second);
      boost::hash_combine(hash, i != 0 && shares[i].first == shares[i - 1].first);
    }
  }
  order_changed_ |= std::exchange(order_hash_, hash) != hash;
}

void PastUse::recall(const Application& application) {
  if (means_.empty()) return;
  for (Queue& queue : PathToRoot(*application.queue)) publish(queue);
  // The keys of its user's other applications hold the share as it was last published.
  if (Account& user = *application.accounts.front(); user.applications == 1) publish(user);
}

void PastUse::load(const History& history) {
  loaded_ = history.use;
  loaded_as_of_ = history.as_of;
}

void PastUse::save(History& history) const {
  history.as_of = loaded_.empty() ? as_of_ : loaded_as_of_;
  history.use = loaded_;
  if (!loaded_.empty()) return;
  for (const auto& [key, mean] : means_) {
    const double lifetime = mean_lifetime_in_seconds(half_life_of(key));
    if (lifetime == 0) continue;
    DecayedUse& row = history.use.emplace_back(DecayedUse{.queue = key.first, .user = key.second});
    for (const auto& [resource, amount] : mean) row.resource_seconds[*resource] = amount * lifetime;
  }
}

// Siblings are compared, so they go by their parent's. A queue that is gone would inherit from the nearest.
Duration PastUse::half_life_of(const Key& key) const {
  const auto& [path, user] = key;
  const Queue& nearest = queues_.nearest(path);
  const Queue* deciding = user.empty() && nearest.path == path ? nearest.parent : &nearest;
  if (nearest.path != path && !user.empty()) {
    const std::shared_ptr<const ChildTemplate> child_template = child_template_of(nearest);
    if (child_template && child_template->properties.half_life > Duration::zero())
      return child_template->properties.half_life;
  }
  return deciding != nullptr ? deciding->properties.half_life : Duration();
}

void PastUse::decay(Duration elapsed) {
  for (auto& [key, mean] : means_) {
    const Duration half_life = half_life_of(key);
    const double left = half_life > Duration::zero() ? part_left(elapsed, half_life) : 0;
    for (auto& [resource, amount] : mean) amount *= left;
    std::erase_if(mean, [](const auto& entry) { return entry.second < kNegligible; });
  }
  std::erase_if(means_, [](const auto& entry) { return entry.second.empty(); });
}

void PastUse::merge_loaded(Instant now) {
  for (const DecayedUse& row : std::exchange(loaded_, {})) {
    const Key key(row.queue, row.user);
    const Duration half_life = half_life_of(key);
    if (half_life <= Duration::zero()) continue;
    const double factor =
        part_left(std::max(now - loaded_as_of_, Duration()), half_life) / mean_lifetime_in_seconds(half_life);
    for (const auto& [resource, seconds] : row.resource_seconds) {
      double& amount = amount_in(means_[key], names_.intern(resource));
      if (std::isfinite(seconds)) amount = std::max(amount, seconds * factor);
    }
  }
  publish_all(now);
}

void PastUse::charge(const Key& key, const Resources& in_use, Duration elapsed) {
  const Duration half_life = in_use.empty() ? Duration() : half_life_of(key);
  if (half_life <= Duration::zero()) return;
  const double weight = 1 - part_left(elapsed, half_life);
  MeanUse& mean = means_[key];
  for (const auto& [resource, amount] : in_use) amount_in(mean, resource) += weight * static_cast<double>(amount);
}

void PastUse::charge_held_room(const Nomination& hold, Duration elapsed) {
  const Resources idle = idle_room_of(hold);
  const Application& holder = *hold.application;
  for (const Queue& queue : PathToRoot(*holder.queue)) charge({queue.path, ""}, idle, elapsed);
  charge({holder.queue->path, holder.user.name}, idle, elapsed);
}

// Whoever has used least loses least by being forgotten.
void PastUse::forget_least() {
  if (means_.size() <= limits::kPastUses) return;
  std::vector<std::pair<double, Key>> by_share;
  by_share.reserve(means_.size());
  for (const auto& [key, mean] : means_) by_share.emplace_back(dominant_share_of(mean, queues_.root()), key);
  std::ranges::sort(by_share);
  by_share.resize(means_.size() - limits::kPastUses);
  for (const auto& [share, key] : by_share) means_.erase(key);
}

void PastUse::publish(Queue& queue) const {
  const auto found = means_.find({queue.path, ""});
  queue.past_use = found != means_.end() ? found->second : MeanUse();
}

void PastUse::publish(Account& account) const {
  if (account.holder != AccountKind::User || !remembers(account.queue)) return;
  const auto found = means_.find({account.queue->path, account.name});
  account.past_share = found != means_.end() ? dominant_share_of(found->second, *account.queue) : 0;
}

}  // namespace alicorn::engine
