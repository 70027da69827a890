#include "engine/queueing/run_class.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <string>

#include "engine/state/queue.h"
#include "engine/state/run_times.h"

namespace alicorn::engine {

RunClass run_class_of(const Pod& pod) {
  const Application& application = *pod.application;
  if (pod.run_limit == kNoLimit) {
    if (!application.queue->properties.lends_on_guesses || application.has_gang()) return {};
    const std::string key =
        application.namespace_name() + '/' + kind_of_pod(pod.spec->name) + '/' + application.user.name;
    return {.kind = std::hash<std::string>()(key)};
  }
  if (application.has_gang()) return {.limit = pod.run_limit};
  constexpr std::uint64_t kStepsPerDoubling = 8;
  const auto limit = static_cast<std::uint64_t>(pod.run_limit.count());
  const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(limit) / kStepsPerDoubling, 1);
  return {.limit = Duration(limit - (limit % step))};
}

}  // namespace alicorn::engine
