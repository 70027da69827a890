#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/interned.h"
#include "constraints/rules.h"
#include "engine/state/node.h"
#include "engine/state/pod.h"

namespace alicorn::engine {

struct Queue;

// All that decides which nodes can take a pod. The executors of a job share one, and so share the work of a search.
// A pod with a volume claim of its own has a shape of its own, so that its volume holds up no other pod.
struct ShapeKey {
  Size size;
  constraints::NodeFilter filter;
  constraints::PodConstraints constraints;
  std::string unsupported;

  bool operator==(const ShapeKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const ShapeKey& key) {
    return Hash::combine(std::move(hash), key.size, key.filter, key.constraints, key.unsupported);
  }
};

// A search that found no node. Only a node that has changed since can do better.
struct Miss {
  std::uint64_t events = 0;  // How many its NodeLog had.
  // Set if a rule refused some node. If the context has changed, any node may do.
  std::optional<constraints::PodChecks::Context> context;
  std::uint64_t visits = 0;  // What a search of all nodes took, less the nodes that later searches have asked again.
  bool met_holds = false;    // Some node would have had room but for a hold.
};

// The nodes at the front of the order that a search has passed over. Free room does not show that a node's shared GPUs
// are taken, so without this every pod would ask every node that its forerunners have filled.
struct RefusedFront {
  NodeId last{};             // All before it are refused too, unless they have changed since.
  std::uint64_t events = 0;  // How many the log of changes had.
  constraints::PodChecks::Context context;
  std::size_t nodes = 0;  // How many the rules have refused.
};

// The nodes that a search has accepted, and perhaps some that have since left the cluster.
struct AcceptedNodes {
  constraints::NodeSet nodes;
  std::uint64_t events = 0;  // How many the log of changes had.
  std::optional<constraints::PodChecks::Context> context;
};

// What is known of drained nodes for a single pod, with no regard for holds.
struct DrainedMemory {
  // The answers as of these counts of the state's changes. Many classes share a shape, and all ask after each event.
  std::optional<std::uint64_t> fits_as_of;
  std::optional<std::uint64_t> not_starved_as_of;
  std::optional<NodeId> node;  // One that had room at the last look.
  std::optional<Miss> no_node;
  std::optional<Miss> no_smaller_pods;  // On any node that has room.
  std::optional<Miss> no_closer_node;   // That nobody holds, than one on which the pod lacks `least_shortfall`.
  double least_shortfall = 0;
  AcceptedNodes usable;  // Only once a unit behind it in line has asked.
};

// The oldest hold whose pod has found no room past the holds that do not bind it. A younger one, or a pod without a
// hold, is bound by all the same holds if it has the same queue and priority.
struct MissPastHolds {
  std::uint64_t state_changes = 0;
  const Queue* queue = nullptr;
  std::int32_t priority = 0;
  std::uint64_t hold_serial = 0;
  bool has_limit = false;

  bool covers(const MissPastHolds& other) const {
    return state_changes == other.state_changes && queue == other.queue && priority == other.priority &&
           has_limit == other.has_limit && hold_serial <= other.hold_serial;
  }
};

struct ShapeMemory {
  std::unique_ptr<DrainedMemory> drained;       // Null until a pod of the shape finds no room.
  std::optional<Miss> no_room;                  // Free now, with every hold respected.
  std::unique_ptr<RefusedFront> refused_front;  // For the same room.
  MissPastHolds no_room_past_holds;
  constraints::WatchedCounters counters;
  // With the version of the slices and classes that it was found in.
  std::pair<std::uint64_t, std::optional<constraints::ClaimFault>> failing_selector;
};

using Shape = Interned<ShapeKey, ShapeMemory>;

// Shapes that agree in this compete for the same room, whatever their other rules. Both parts are interned.
using SizeAndFilter = std::pair<const void*, const void*>;
inline SizeAndFilter size_and_filter_of(const Shape& shape) { return {&*shape->size, &*shape->filter}; }

}  // namespace alicorn::engine
