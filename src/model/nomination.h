#pragma once

#include <cstdint>

namespace alicorn {

// How a waiting unit has come by its right to room.
enum class NominationKind : std::uint8_t {
  Hold,        // Smaller pods would starve it, so room is kept for it as that comes free.
  Preemption,  // Pods leave for it. Its size is charged to its nodes and its quotas.
  Swap,        // It takes over a placeholder, once that has gone.
  Foreign,     // Another scheduler has written the node in its pod's nominatedNodeName.
};

// Why the scheduler deletes a pod.
enum class DeletionReason : std::uint8_t { None, Preempted, Replaced, Released };

}  // namespace alicorn
