#pragma once

#include <absl/container/btree_map.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "engine/queueing/pod_set.h"

namespace alicorn::engine {

// The classes that are refused, listed by what each Wait asks for.
class RefusedClasses {
 public:
  // The class must keep its Wait from the one call until after the other.
  void add(ClassState& pod_class);
  void remove(ClassState& pod_class);

  bool empty() const { return all_.empty(); }
  std::vector<ClassState*> all() const { return all_.copy(); }
  // For one of the events that reach only those who ask.
  std::vector<ClassState*> awaiting(Requeue event) const;
  const auto& in_line() const { return in_line_; }

  Instant next_retry() const { return by_retry_time_.empty() ? kNever : by_retry_time_.begin()->first.first; }
  ClassState& next_to_retry() const { return *by_retry_time_.begin()->second; }
  std::uint64_t added() const { return added_; }

 private:
  // Calls `visit` with each list that the class's Wait puts it on.
  template <typename Visit>
  void for_lists_of(const ClassState& pod_class, Visit visit);

  IndexedSet<ClassState, &ClassState::place_among_refused> all_;
  IndexedSet<ClassState, &ClassState::place_in_line> in_line_;
  IndexedSet<ClassState, &ClassState::place_among_awaiting_peers> awaiting_peers_;
  IndexedSet<ClassState, &ClassState::place_among_awaiting_placements> awaiting_placements_;
  IndexedSet<ClassState, &ClassState::place_among_awaiting_order> awaiting_order_;
  absl::btree_map<std::pair<Instant, std::uint64_t>, ClassState*> by_retry_time_;
  std::uint64_t added_ = 0;
};

}  // namespace alicorn::engine
