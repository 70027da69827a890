#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/state/queue_tree.h"
#include "model/pod.h"

namespace alicorn::engine {

std::optional<std::string> gang_past_limits(const GangSpec& gang, std::int64_t most_members);

// Why the pod's gang could never form in that queue, which need not exist yet. One that already holds room goes on
// under any sort policy.
std::optional<std::string> gang_fault(const PodSpec& pod, const std::string& path, const NamespaceSpec& space,
                                      const QueueTree& queues, bool has_room);

}  // namespace alicorn::engine
