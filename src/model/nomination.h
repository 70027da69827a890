#pragma once

#include <cstdint>

namespace alicorn {

// How a pending pod has come by its right to a node.
enum class NominationKind : std::uint8_t {
  Reservation,  // It has waited long. The node takes no other pod.
  Preemption,   // Pods leave for it. It holds its size on the node and in its quotas.
  Swap,         // It takes over a placeholder, once that has gone.
};

// Why the scheduler deletes a pod.
enum class DeletionReason : std::uint8_t { None, Preempted, Replaced, Released };

}  // namespace alicorn
