#pragma once

#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <string>
#include <vector>

#include "engine/queueing/daemon_pods.h"
#include "engine/queueing/pod_set.h"
#include "engine/queueing/refused_classes.h"
#include "engine/queueing/scheduling_order.h"
#include "engine/search/node_index.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// The pending pods, in classes. An open class offers only its first pod set and a refused class offers none, so
// refusing or reopening one takes a single step, however many pods and applications it spans.
class Backlog final : public QueueListener {
 public:
  explicit Backlog(NodeIndex& index) : index_(index) {}

  // The pod set of the first pod, in scheduling order, whose class is not refused. The pods of trusted DaemonSets come
  // before all others, so that a new node takes them before it fills. Then come the members that a running gang lacks.
  PodSet* next() {
    PodSet* const daemon = daemons_.first_trusted();
    if (daemon != nullptr) return daemon;
    return finishing_.empty() ? order_.next() : *finishing_.begin();
  }
  const DaemonPods& daemons() const { return daemons_; }
  // Refuses the class of the pod set, and those of the rest of its unit.
  void refuse(const PodSet& pod_set, Wait wait, const State& state);
  void reopen(ClassState& pod_class);
  void reopen_due(Instant now);
  void set_unfinished(RetryListState& list, bool is_unfinished) { refused_.set_unfinished(list, is_unfinished); }
  const RefusedClasses& refused() const { return refused_; }
  // Counts the times that a class has left the line for nodes, or moved in it by size, which can happen with no change
  // to the state. A class that is reopened and then refused as before has not left.
  std::uint64_t line_changes() const { return line_changes_; }
  // Whether a pod of any other namespace is in a class that is not refused. It visits every application that waits.
  bool any_open_outside(const std::string& namespace_name) const;

  // The application's pods in the backlog, most urgent first.
  std::vector<Pod*> pods_of(const Application& application) const;
  const std::list<PodSet>& pod_sets_of(const Application& application) const;
  // Open and refused ones, in no order that means anything.
  const auto& all_classes() const { return all_classes_; }
  std::size_t class_count() const { return classes_.size(); }

  void pod_starts_waiting(Pod& pod) override;
  void pod_stops_waiting(Pod& pod) override;
  void application_changed(const Application& application) override;
  void gang_changed(const Application& application) override;
  void queue_changed(const Queue& queue) override;
  void removing_queue(const Queue& queue) override { order_.forget(queue); }

 private:
  // Takes the class's pod set off offer while its pod sets or pods are edited.
  template <typename Edit>
  void edit(ClassState& pod_class, Edit edit);
  // The same, for an edit of its wait alone.
  template <typename Edit>
  void change_offer(ClassState& pod_class, Edit edit);
  WaitingApplication& entry_of(const Application& application);
  PodSet& pod_set_of(WaitingApplication& owner, PodClass pod_class);
  void enter_class(PodSet& pod_set);
  void leave_class(PodSet& pod_set);
  void reopen_for_newcomer(const PodClass& pod_class);
  void reopen_those_listed_by_need(const WaitingApplication& gang);
  void refuse_class(const PodSet& pod_set, Wait wait, const RetryKey& key, const State& state);
  void refresh_key(WaitingApplication& owner);
  void refresh_classes(WaitingApplication& owner);

  NodeIndex& index_;
  RefusedClasses refused_;  // It must outlive the classes.
  Interner<ClassKey, ClassState> classes_;
  absl::node_hash_map<const Application*, WaitingApplication> applications_;
  IndexedSet<ClassState, &ClassState::place_among_all> all_classes_;
  SchedulingOrder order_;
  DaemonPods daemons_;  // The tenants' are in `order_` too.
  absl::btree_set<PodSet*, ByFirstPod> finishing_;
  std::uint64_t line_changes_ = 0;
};

}  // namespace alicorn::engine
