#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/state/queue_tree.h"
#include "model/pod.h"

namespace alicorn::engine {

// Why the pod's gang could never form in that queue, which need not exist yet.
std::optional<std::string> gang_fault(const PodSpec& pod, const std::string& path, const NamespaceSpec& space,
                                      const QueueTree& queues, std::int64_t most_members);

}  // namespace alicorn::engine
