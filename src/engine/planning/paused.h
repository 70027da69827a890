#pragma once

#include "engine/state/queue.h"

namespace alicorn::engine {

// Whether a waiting pod is kept back by `alicorn.paused`. A gang that has taken room is still made whole, or that room
// would idle.
inline bool is_paused(const Pod& pod) {
  const Application& application = *pod.application;
  if (!application.queue->properties.paused || (pod.trusted_daemon && !application.gang)) return false;
  if (pod.is_nominated_for(NominationKind::Swap)) return false;
  const bool has_begun = application.is_gang_with_placed_pods();
  const bool takes_placeholder = pod.group != nullptr && !pod.group->placed.empty();
  return !has_begun || !(pod.is_placed_with_gang() || takes_placeholder);
}

}  // namespace alicorn::engine
