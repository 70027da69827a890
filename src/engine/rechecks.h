#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/planning/planner.h"
#include "engine/queueing/backlog.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// After an event, reopens the refused classes that have a plan now. They are then decided in their places in the order.
//
// The room that one pod has freed is mostly gone once the first class with a plan has started. So the classes behind
// that one in its queue are not asked yet, and their lists stay unfinished. The same goes once the budget is spent. A
// queue's unfinished lists go on after each decision there, so no class is decided before one that is ahead of it.
class Rechecks {
 public:
  Rechecks(const State& state, Backlog& backlog, Planner& planner, NodeIndex& index)
      : state_(state), backlog_(backlog), planner_(planner), index_(index) {}

  // Each returns whether it had anything to look at.
  bool after_general_events(const WorkBudget& budget);
  // For one of the events that reach only the classes that ask.
  bool after(Requeue event, const WorkBudget& budget);
  bool go_on_everywhere(const WorkBudget& budget);

  void decided_in(const Queue& queue);
  void go_on_where_decided(const WorkBudget& budget);

  // A queue whose lists outlast a step ignores further events until this is called. If each began its lists anew, their
  // ends and all queues behind them would never be reached.
  void catch_up();
  bool is_behind() const { return !behind_.empty(); }

 private:
  enum class Answer : std::uint8_t { StaysRefused, Reopens, Later };

  // What has been reopened in one queue.
  struct Reopened {
    std::size_t since_event = 0;
    std::size_t in_this_look = 0;
    const PodSet* first = nullptr;  // Of the latter.

    void add(const PodSet& pod_set);
    bool lets_wait(const PodSet& pod_set) const;
  };

  void begin(const WorkBudget& budget, absl::FunctionRef<bool(const RetryKey&)> is_due);
  void look_at(std::vector<RetryListState*> lists, const WorkBudget& budget);
  // Returns whether it has come to the end of the list.
  bool ask_from_front(RetryListState& list, const WorkBudget& budget);
  Answer ask(const PodSet& pod_set, Prospect prospect, const WorkBudget& budget);
  bool can_wait(const PodSet& pod_set, const WorkBudget& budget) const;
  bool may_hold(const PodSet& pod_set, const PodSet* before_it);
  bool needs_asking(const PodSet& pod_set) const;
  void reopen_after_peers();

  const State& state_;
  Backlog& backlog_;
  Planner& planner_;
  NodeIndex& index_;

  absl::flat_hash_map<const Queue*, Reopened> reopened_;
  std::vector<ClassState*> to_reopen_;
  std::vector<std::pair<const PodSet*, Wait>> to_refuse_;
  std::vector<const Queue*> decided_;
  absl::flat_hash_set<std::string> behind_;  // The paths of the queues that ignore events.
  bool has_ignored_events_ = false;
  // The counts of the events that have been acted on.
  std::optional<std::uint64_t> general_seen_;
  std::array<std::uint64_t, kOptInRequeues> opt_in_seen_{};
};

}  // namespace alicorn::engine
