#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/state/queue_tree.h"
#include "model/pod.h"

namespace alicorn::engine {

constexpr std::int64_t kMostGangMembers = 100'000;

// Why the pod's gang could never form in that queue, which need not exist yet.
std::optional<std::string> gang_fault(const PodSpec& pod, const std::string& path, const NamespaceSpec& space,
                                      const QueueTree& queues);

}  // namespace alicorn::engine
