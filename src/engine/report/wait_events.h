#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "engine/report/explainer.h"
#include "model/effects.h"

namespace alicorn::engine {

// Posts the first line of each waiting pod's explanation as an event. It does so again when the kind of cause changes,
// but not for its numbers, and at a bounded rate at which namespaces and applications take turns.
class WaitEvents {
 public:
  static constexpr Duration kInterval = std::chrono::milliseconds(50);
  static constexpr int kBurst = 200;
  // Kubernetes drops an event after an hour.
  static constexpr Duration kRenewal = std::chrono::minutes(55);

  WaitEvents(State& state, const Backlog& backlog, Effects& out) : state_(state), backlog_(backlog), out_(out) {}

  // All the pods in the backlog, in scheduling order.
  void survey(std::span<Pod* const> pods);
  void placed(const Pod& pod);
  void forget(const Pod& pod);

  void post_due(Explainer& explainer);
  Instant next_due() const;

 private:
  struct ReasonKey {
    Cause cause = Cause::Order;
    std::size_t detail = 0;
    bool operator==(const ReasonKey&) const = default;
  };
  struct Entry {
    ReasonKey wanted;
    ReasonKey told;
    Cause recorded = Cause::Order;
    std::size_t rank = 0;
    int times_told = 0;
    Instant quiet_until;
    Instant due = kNever;  // Its key in `later_`, unless it is in `line_`.
    bool in_line = false;
  };

  static ReasonKey reason_key_of(const Pod& pod);
  ReasonKey reason_key_of_gang(const Application& application) const;
  void note_slots(Application& application);
  void want(Pod& pod, const ReasonKey& reason, std::size_t rank);
  void put_off(Pod& pod, Entry& entry, Instant until);
  void post(Pod& pod, Entry& entry, Explainer& explainer);
  void record_change(const Pod& pod, Cause before, const Wait* wait, Explainer* explainer);

  State& state_;
  const Backlog& backlog_;
  Effects& out_;
  absl::flat_hash_map<const Pod*, Entry> entries_;
  absl::btree_map<std::pair<Instant, std::uint64_t>, Pod*> later_;     // With the pod's serial.
  absl::btree_map<std::pair<std::size_t, std::uint64_t>, Pod*> line_;  // By rank.
  Instant paid_until_;
};

}  // namespace alicorn::engine
