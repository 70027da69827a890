#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <utility>

#include "base/indexed_set.h"
#include "base/interned.h"
#include "engine/queueing/class_order.h"
#include "engine/queueing/retry_key.h"
#include "engine/queueing/run_class.h"
#include "engine/queueing/search_memory.h"
#include "engine/queueing/sort_keys.h"
#include "engine/queueing/wait.h"
#include "engine/search/shape.h"

// Pending pods are filed two ways. By application, which decides their order; and by class, which decides whether
// they can be placed. A pod set is where the two cross: the pods of one application in one class.
namespace alicorn::engine {

struct WaitingApplication;
struct PodSet;

// Pods with equal keys get the same answer, whichever application they belong to.
struct ClassKey {
  const Queue* queue = nullptr;
  const Account* user = nullptr;  // Only if a limit sets the user apart.
  const Account* group = nullptr;
  SlotNeed slot_need = SlotNeed::None;
  std::int32_t priority = 0;
  bool may_preempt = true;
  Shape shape;
  RunClass run;
  const Gang* gang = nullptr;
  const TaskGroup* task_group = nullptr;
  const PodGroup* pod_group = nullptr;
  bool with_gang = false;  // Placeholders, or the minimum of a pod group.
  bool finishes_group = false;
  std::size_t topology = 0;                // From topology_class_of().
  const Application* daemon_of = nullptr;  // A DaemonSet's pods can pass the order, an application at a time.
  bool trusted_daemon = false;
  const Nomination* nomination = nullptr;  // The pods of a nomination share a class with no others.

  bool passes_order() const { return trusted_daemon || finishes_group; }

  bool operator==(const ClassKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const ClassKey& key) {
    return Hash::combine(std::move(hash), key.queue, key.user, key.group, key.slot_need, key.priority, key.shape,
                         key.gang, key.task_group, key.pod_group, key.topology, key.nomination, key.run.limit.count(),
                         key.run.kind);
  }
};

struct RetryListState {
  ClassOrder classes;
  const RetryKey* key = nullptr;
  std::uint32_t place_among_all = 0;
  std::uint32_t place_among_unfinished = 0;

  // The latest look at the list. It is unfinished while some classes that were refused before it began may have a plan.
  std::uint64_t refusals_before = 0;
  std::uint64_t rule_changes_before = 0;
  bool is_unfinished = false;
  std::uint64_t rule_changes_seen = 0;         // By all of its classes.
  std::optional<std::uint64_t> no_room_as_of;  // None of them had room, at this count of the state's changes.
};

using RetryList = Interned<RetryKey, RetryListState>;

struct ClassState {
  absl::btree_map<const WaitingApplication*, PodSet*, ByApplicationKey> pod_sets;
  PodSet* offered = nullptr;  // The first pod set, unless the class is refused.
  std::optional<Wait> wait;
  RetryList retry_list;       // While it is refused.
  PodSet* listed = nullptr;   // The first pod set, as that list and the line have it.
  bool last_in_line = false;  // By its latest wait, even if it has been reopened since.
  std::uint64_t refusal_serial = 0;
  // The counts of these events when it was refused.
  std::uint64_t changes_seen = 0;
  std::uint64_t peers_seen = 0;
  std::unique_ptr<SearchMemory> memory;  // Null until a search needs it. Most classes are placed without.
  Instant last_refused;
  std::uint64_t times_refused = 0;
  std::uint32_t place_among_all = 0;
  std::uint32_t place_among_awaiting_peers = 0;

  PodSet& first_pod_set() const { return *pod_sets.begin()->second; }
  // Whether it is refused, and no event since is still to be acted on.
  bool is_settled() const {
    return wait && !(retry_list.attached().is_unfinished && refusal_serial <= retry_list.attached().refusals_before);
  }
};

using PodClass = Interned<ClassKey, ClassState>;

struct PodSet {
  WaitingApplication* owner = nullptr;
  PodClass pod_class;
  absl::btree_set<Pod*, OldestFirst> pods;
  std::list<PodSet>::iterator place_in_owner;
  std::uint32_t place_among_shared = 0;

  Pod& first_pod() const { return **pods.begin(); }
  const Shape& shape() const { return pod_class->shape; }
  ClassState& state() const { return pod_class.attached(); }
};

// An application with pods in the backlog.
struct WaitingApplication {
  ApplicationKey key;
  // These two are as in the keys of its classes.
  const Account* user = nullptr;
  SlotNeed slot_need = SlotNeed::None;
  bool listed = false;  // In its queue's order.
  std::list<PodSet> pod_sets;
  IndexedSet<PodSet, &PodSet::place_among_shared> shared;  // Those whose class has other pod sets too.
  IndexedSet<ClassOrder::Part, &ClassOrder::Part::place_among_shared> shared_parts;
  absl::btree_set<PodSet*, ByFirstPod> offered;
  bool has_need_keys = false;  // Some class of its gang may be listed by its need.

  const Application& application() const { return *key.application; }
};

inline bool ByApplicationKey::operator()(const WaitingApplication* a, const WaitingApplication* b) const {
  return a != b && a->key < b->key;
}

inline bool ByFirstPod::operator()(const PodSet* a, const PodSet* b) const {
  return a != b && MostUrgentFirst()(&a->first_pod(), &b->first_pod());
}

// In the order of one queue.
inline bool is_ahead(const PodSet& a, const PodSet& b) {
  return a.owner != b.owner ? a.owner->key < b.owner->key : ByFirstPod()(&a, &b);
}

}  // namespace alicorn::engine
