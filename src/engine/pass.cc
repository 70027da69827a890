#include "engine/pass.h"

#include <optional>
#include <utility>

namespace alicorn::engine {

Pass::End Pass::run() {
  if (!binder_.has_room()) return End::WindowFull;
  if (std::exchange(reliefs_seen_, state_.reliefs()) != state_.reliefs()) recheck_refused();

  for (int decisions = 0; decisions < kDecisionsPerStep; ++decisions) {
    const std::uint64_t arrivals = state_.rules().arrivals();
    if (std::exchange(arrivals_seen_, arrivals) != arrivals) backlog_.reopen_lifted();
    const Lane* lane = backlog_.next();
    if (lane == nullptr) return End::AtRest;
    if (!binder_.has_room()) return End::WindowFull;
    if (auto node = judge(*lane)) {
      binder_.bind(lane->first_pod(), **node);
    } else {
      backlog_.refuse(lane->pod_class.attached(), std::move(node.error()), state_.now());
    }
  }
  return End::Yielded;
}

// What is refused now stays so for the whole pass, unless the backlog finds that a placement has lifted it.
void Pass::recheck_refused() {
  for (ClassState* pod_class : backlog_.refused()) {
    if (auto node = judge(pod_class->first_lane())) {
      backlog_.reopen(*pod_class);
    } else {
      backlog_.refuse(*pod_class, std::move(node.error()), state_.now());
    }
  }
}

std::expected<Node*, Refusal> Pass::judge(const Lane& lane) {
  const Shape& shape = lane.pod_class->shape;
  const Application& application = lane.contender->application();
  if (!shape->unsupported.empty()) return std::unexpected(Unsupported{});
  if (std::optional<Refusal> refusal = slot_refusal(application)) return std::unexpected(std::move(*refusal));
  if (std::optional<Refusal> refusal = quota_refusal(application, *shape->size)) {
    return std::unexpected(std::move(*refusal));
  }
  return finder_.find(shape);
}

}  // namespace alicorn::engine
