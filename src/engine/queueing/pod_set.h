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

struct ByApplicationKey {
  bool operator()(const WaitingApplication* a, const WaitingApplication* b) const;
};

struct ByFirstPod {
  bool operator()(const PodSet* a, const PodSet* b) const;
};

struct ClassState {
  absl::btree_map<const WaitingApplication*, PodSet*, ByApplicationKey> pod_sets;
  PodSet* offered = nullptr;  // The first pod set, unless the class is refused.
  std::optional<Wait> wait;
  bool last_in_line = false;  // By its latest wait, even if it has been reopened since.
  std::uint64_t refusal_serial = 0;
  // The counts of these events when it was refused.
  std::uint64_t changes_seen = 0;
  std::uint64_t peers_seen = 0;
  std::unique_ptr<SearchMemory> memory;  // Null until a search needs it. Most classes are placed without.
  Instant last_refused;
  std::uint64_t times_refused = 0;
  std::uint32_t place_among_all = 0;
  std::uint32_t place_among_refused = 0;
  std::uint32_t place_in_line = 0;
  std::uint32_t place_among_awaiting_peers = 0;
  std::uint32_t place_among_awaiting_placements = 0;
  std::uint32_t place_among_awaiting_order = 0;

  PodSet& first_pod_set() const { return *pod_sets.begin()->second; }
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
  absl::btree_set<PodSet*, ByFirstPod> offered;

  const Application& application() const { return *key.application; }
};

inline bool ByApplicationKey::operator()(const WaitingApplication* a, const WaitingApplication* b) const {
  return a != b && a->key < b->key;
}

inline bool ByFirstPod::operator()(const PodSet* a, const PodSet* b) const {
  return a != b && MostUrgentFirst()(&a->first_pod(), &b->first_pod());
}

}  // namespace alicorn::engine
