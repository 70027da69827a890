#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include <cstdint>
#include <list>
#include <optional>
#include <utility>
#include <vector>

#include "base/interned.h"
#include "base/roster.h"
#include "engine/fit/shape.h"
#include "engine/fit/verdict.h"
#include "engine/ordering/sort_keys.h"

// Pending pods are filed two ways. By application, which decides their order; and by class, which decides whether
// they can be placed. A lane is where the two cross: the pods of one application in one class.
namespace alicorn::engine {

struct Contender;
struct Lane;
struct Sleepers;

// Pods with equal keys get the same answer, whichever application they belong to.
struct ClassKey {
  const Queue* queue = nullptr;
  const Account* user = nullptr;  // Only if a limit sets the user apart.
  const Account* group = nullptr;
  SlotNeed slot_need = SlotNeed::None;
  std::int32_t priority = 0;
  bool may_preempt = true;
  Shape shape;
  const Gang* gang = nullptr;
  const TaskGroup* task_group = nullptr;
  bool placeholder = false;
  const Pod* claimant = nullptr;  // A pod with a claim has a class to itself.

  // What the classes that differ only by a claim have in common.
  ClassKey of_kin() const {
    ClassKey key = *this;
    key.claimant = nullptr;
    key.slot_need = SlotNeed::None;
    return key;
  }

  bool operator==(const ClassKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const ClassKey& key) {
    return Hash::combine(std::move(hash), key.queue, key.user, key.group, key.slot_need, key.priority, key.shape,
                         key.gang, key.task_group, key.claimant);
  }
};

struct ByApplicationKey {
  bool operator()(const Contender* a, const Contender* b) const;
};

struct ByFirstPod {
  bool operator()(const Lane* a, const Lane* b) const;
};

struct ClassState {
  absl::btree_map<const Contender*, Lane*, ByApplicationKey> lanes;
  Lane* offered = nullptr;  // The first lane, unless the class is refused.
  std::optional<Wait> wait;
  std::uint64_t alarm_serial = 0;
  Interned<ClassKey, FailedSearch> kin;
  Instant last_refused;
  std::uint64_t times_refused = 0;
  std::uint32_t place_among_refused = 0;
  std::uint32_t place_among_unclaiming = 0;
  std::uint32_t place_among_liftable = 0;
  std::uint32_t place_among_hopeful = 0;

  Lane& first_lane() const { return *lanes.begin()->second; }
};

using PodClass = Interned<ClassKey, ClassState>;

struct Lane {
  Contender* contender = nullptr;
  PodClass pod_class;
  absl::btree_set<Pod*, OldestFirst> pods;
  std::list<Lane>::iterator place_in_contender;
  std::uint32_t place_among_shared = 0;

  Pod& first_pod() const { return **pods.begin(); }
};

// An application with pods in the backlog.
struct Contender {
  ApplicationKey key;
  // These two are as in the keys of its classes.
  const Account* user = nullptr;
  SlotNeed slot_need = SlotNeed::None;
  bool listed = false;  // In its queue's order.
  std::list<Lane> lanes;
  Roster<Lane, &Lane::place_among_shared> shared;  // Those whose class has other lanes too.
  absl::btree_set<Lane*, ByFirstPod> offered;
  std::vector<Sleepers*> sleepers;  // Those that any of its pods is among.

  const Application& application() const { return *key.application; }
};

inline bool ByApplicationKey::operator()(const Contender* a, const Contender* b) const {
  return a != b && a->key < b->key;
}

inline bool ByFirstPod::operator()(const Lane* a, const Lane* b) const {
  return a != b && MostUrgentFirst()(&a->first_pod(), &b->first_pod());
}

}  // namespace alicorn::engine
