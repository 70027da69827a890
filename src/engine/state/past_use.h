#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/state/listeners.h"
#include "engine/state/queue_tree.h"
#include "model/history.h"

namespace alicorn::engine {

// What orders a queue among its siblings, if their parent has a half-life: its dominant share of past use. The coming
// second counts too, so queues with the same past take turns.
double decayed_share_of(const Queue& queue);
// The use whose dominant share would order the queue, with or without a half-life, if that much were in use now.
MeanUse use_that_orders(const Queue& queue, const Resources& in_use);

// `max_of` gives the maximum of the queue, or of one above it.
double dominant_share_against(const MeanUse& use, const Queue& queue, const auto& max_of) {
  double largest = 0;
  for (const auto& [resource, amount] : use) {
    const std::optional<Total> base = share_base(queue, resource, max_of);
    if (base) largest = std::max(largest, *base == 0 ? 1 : amount / static_cast<double>(*base));
  }
  return largest;
}

// Remembers what queues and users have had, where a half-life asks for that. It outlasts a dynamic queue.
class PastUse {
 public:
  PastUse(QueueTree& queues, ResourceNames& names, QueueListener& listener)
      : queues_(queues), names_(names), listener_(listener) {}

  // Before the changes at that time, since the state as it stands is what has been in use.
  void advance_to(Instant now);
  // For an application that has just been admitted, whose queues and account may be new.
  void recall(const Application& application);

  // What is loaded is merged once the queues are known. Of two figures for the same queue or user, the higher counts.
  void load(const History& history);
  bool has_loaded() const { return !loaded_.empty(); }
  void merge_loaded(Instant now);
  void save(History& history) const;

  // Whether any queues or users have changed places in the order since the last call.
  bool take_order_changed() { return std::exchange(order_changed_, false); }

 private:
  using Key = std::pair<std::string, std::string>;  // A queue's path, and a user or nothing.

  Duration half_life_of(const Key& key) const;
  void decay(Duration elapsed);
  void charge(const Key& key, const Resources& in_use, Duration elapsed);
  void charge_held_room(const Nomination& hold, Duration elapsed);
  void forget_least();
  void publish_all(Instant now);
  void note_order(const std::vector<Queue*>& queues);
  void publish(Queue& queue) const;
  void publish(Account& account) const;

  QueueTree& queues_;
  ResourceNames& names_;
  QueueListener& listener_;

  std::map<Key, MeanUse> means_;
  Instant as_of_;
  Instant not_before_;
  std::size_t order_hash_ = 0;
  bool order_changed_ = false;
  std::vector<DecayedUse> loaded_;
  Instant loaded_as_of_;
};

}  // namespace alicorn::engine
