#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>

#include "engine/state/application.h"
#include "engine/state/pod.h"
#include "engine/state/queue.h"

// Who goes first. A key is a copy of what its owner is sorted by, so a sorted set stays valid while totals change.
// The policy decides which fields are filled in; the comparison is the same for all, and is total.
namespace alicorn::engine {

struct QueueKey {
  std::int32_t leading_priority = 0;  // Zero for all siblings if their parent puts shares first.
  double share = 0;
  std::int32_t priority = 0;
  Resources pending;
  const Queue* queue = nullptr;

  // Reads the queue again, in place: this runs for every level at each placement.
  void refresh();
  bool operator<(const QueueKey& other) const;
};

struct ApplicationKey {
  std::int32_t leading_priority = 0;
  // Only under Alicorn's own policies.
  Instant long_wait_since = kNever;
  double users_past_share = 0;
  double expected_work = 0;

  absl::InlinedVector<double, 4> shares;  // Largest first. Only under the fair policy.
  Instant fifo_time;                      // Only under fifo.
  std::int32_t priority = 0;
  Instant submitted;
  const Application* application = nullptr;

  bool operator==(const ApplicationKey&) const = default;
  bool operator<(const ApplicationKey& other) const;
};

// Not for the root.
QueueKey sort_key(const Queue& queue);
ApplicationKey sort_key(const Application& application);
// What the key would be with that much in use, and that priority as the highest of its pending pods.
ApplicationKey sort_key(const Application& application, const Resources& in_use, std::int32_t priority);

// The whole order, for pods that are not kept sorted. It is slow.
bool goes_before(const Pod* a, const Pod* b);

// Within one application.
struct MostUrgentFirst {
  bool operator()(const Pod* a, const Pod* b) const {
    return a->spec->priority != b->spec->priority ? a->spec->priority > b->spec->priority : OldestFirst()(a, b);
  }
};

}  // namespace alicorn::engine
