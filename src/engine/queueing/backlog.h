#pragma once

#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <string>
#include <vector>

#include "engine/queueing/pod_set.h"
#include "engine/queueing/reservers.h"
#include "engine/queueing/scheduling_order.h"
#include "engine/search/node_index.h"
#include "engine/state/listeners.h"

namespace alicorn::engine {

// The pending pods, in classes. An open class offers only its first pod set and a refused class offers none, so
// refusing or reopening one takes a single step, however many pods and applications it spans.
class Backlog final : public QueueListener {
 public:
  explicit Backlog(NodeIndex& index) : index_(index) {}

  // The pod set of the first pod, in scheduling order, whose class is not refused.
  PodSet* next() { return order_.next(); }
  void refuse(ClassState& pod_class, Wait wait, Instant now);
  void reopen(ClassState& pod_class);
  std::vector<ClassState*> refused() const { return refused_.copy(); }
  std::vector<ClassState*> refused_without_nominations() const { return unclaiming_.copy(); }
  // Reopens the classes that the arrival of a pod may have helped.
  void reopen_lifted();
  // Those, but for reservers, whose answer any decision may have changed.
  std::vector<ClassState*> hopeful() const { return hopeful_.copy(); }
  void reopen_due(Instant now);
  Instant next_due() const { return alarms_.empty() ? kNever : alarms_.begin()->first.first; }
  // Shared with the class's kin.
  FailedSearch& failed_search_of(const PodClass& pod_class);
  Reservers& reservers() { return reservers_; }
  const Reservers& reservers() const { return reservers_; }
  bool any_refused() const { return !refused_.empty(); }
  // Whether a pod of any other namespace is in a class that is not refused. It visits every application that waits.
  bool any_open_outside(const std::string& namespace_name) const;
  std::uint64_t refusals_made() const { return refusals_made_; }

  // The application's pods in the backlog, most urgent first.
  std::vector<Pod*> pods_of(const Application& application) const;
  const std::list<PodSet>& pod_sets_of(const Application& application) const;
  std::size_t class_count() const { return classes_.size(); }

  void pod_starts_waiting(Pod& pod) override;
  void pod_stops_waiting(Pod& pod) override;
  void application_changed(const Application& application) override;
  void queue_changed(const Queue& queue) override;
  void removing_queue(const Queue& queue) override { order_.forget(queue); }

 private:
  // Takes the class's pod set off offer while its pod sets or pods are edited.
  template <typename Edit>
  void edit(ClassState& pod_class, Edit edit);
  WaitingApplication& entry_of(const Application& application);
  static PodSet& pod_set_of(WaitingApplication& owner, PodClass pod_class);
  static void enter_class(PodSet& pod_set);
  void leave_class(PodSet& pod_set);
  void reopen_if_aging(ClassState& pod_class);
  void unlist_refused(ClassState& pod_class);
  void refresh_key(WaitingApplication& owner);
  void refresh_classes(WaitingApplication& owner);

  NodeIndex& index_;
  Interner<ClassKey, FailedSearch> kin_;
  Interner<ClassKey, ClassState> classes_;
  absl::node_hash_map<const Application*, WaitingApplication> applications_;
  IndexedSet<ClassState, &ClassState::place_among_refused> refused_;
  IndexedSet<ClassState, &ClassState::place_among_unclaiming> unclaiming_;
  IndexedSet<ClassState, &ClassState::place_among_liftable> liftable_;
  IndexedSet<ClassState, &ClassState::place_among_hopeful> hopeful_;
  absl::btree_map<std::pair<Instant, std::uint64_t>, ClassState*> alarms_;
  Reservers reservers_;
  SchedulingOrder order_;
  std::uint64_t refusals_made_ = 0;
};

}  // namespace alicorn::engine
