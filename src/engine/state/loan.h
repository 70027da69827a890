#pragma once

#include <optional>

#include "base/time.h"

namespace alicorn::engine {

// The terms on which a pod started ahead of a unit that holds room. No edit of its limit changes them.
struct Loan {
  Instant until = kNever;
  bool is_on_guess = false;  // Nothing is killed on a guess. Such a loan lasts until the holder's planned start.
  bool is_in_protected_queue = false;  // Preemption is disabled there.

  bool is_taken() const { return until != kNever; }
  // From when the pod may be preempted for a holder.
  Instant due() const { return is_on_guess || is_in_protected_queue ? kNever : until; }
  // What a bind writes on the pod, so that the loan outlasts a restart.
  std::optional<Instant> annotation() const { return due() != kNever ? std::optional(due()) : std::nullopt; }
};

}  // namespace alicorn::engine
