#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "engine/queueing/pod_set.h"

namespace alicorn::engine {

// The classes of one queue that are in line for nodes.
struct Line {
  ClassOrder classes;
  std::uint32_t place_among_all = 0;
};

// The classes that are refused, listed by what each Wait asks for.
class RefusedClasses {
 public:
  // Gives the class its wait, in place of any that it has. `rule_changes` is the count that the wait was found at.
  void add(ClassState& pod_class, Wait wait, const RetryKey& key, std::uint64_t rule_changes);
  void remove(ClassState& pod_class);

  // The first pod set of a class may change only between these two.
  void withdraw(ClassState& pod_class);
  void put_back(ClassState& pod_class);

  bool empty() const { return retry_lists_.empty(); }
  std::vector<ClassState*> awaiting_peers() const { return awaiting_peers_.copy(); }
  // Each class is in one.
  const auto& retry_lists() const { return retry_lists_; }
  void set_unfinished(RetryListState& list, bool is_unfinished);
  bool any_unfinished() const { return !unfinished_.empty(); }
  std::vector<RetryListState*> unfinished_in(const Queue& queue) const;

  const auto& lines() const { return lines_; }
  // Null if no class of the queue is in line.
  const Line* line_of(const Queue& queue) const;

  Instant next_retry() const { return by_retry_time_.empty() ? kNever : by_retry_time_.begin()->first.first; }
  ClassState& next_to_retry() const { return *by_retry_time_.begin()->second; }

  std::uint64_t added() const { return added_; }

 private:
  void index(RetryListState& list);
  void unindex(RetryListState& list);
  void forget_wait(ClassState& pod_class);

  Interner<RetryKey, RetryListState> lists_by_key_;
  absl::node_hash_map<const Queue*, Line> lines_by_queue_;
  IndexedSet<RetryListState, &RetryListState::place_among_all> retry_lists_;
  absl::flat_hash_map<const Queue*, IndexedSet<RetryListState, &RetryListState::place_among_unfinished>> unfinished_;
  IndexedSet<Line, &Line::place_among_all> lines_;
  IndexedSet<ClassState, &ClassState::place_among_awaiting_peers> awaiting_peers_;
  absl::btree_map<std::pair<Instant, std::uint64_t>, ClassState*> by_retry_time_;
  std::uint64_t added_ = 0;
};

}  // namespace alicorn::engine
