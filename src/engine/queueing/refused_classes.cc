#include "engine/queueing/refused_classes.h"

#include "base/check.h"

namespace alicorn::engine {

template <typename Visit>
void RefusedClasses::for_lists_of(const ClassState& pod_class, Visit visit) {
  const Wait& wait = *pod_class.wait;
  const auto awaits = [&](Requeue event) { return wait.retry_events.test(std::to_underlying(event)); };
  visit(all_);
  if (wait.in_line) visit(in_line_);
  if (awaits(Requeue::PeerArrived)) visit(awaiting_peers_);
  if (awaits(Requeue::PodPlaced)) visit(awaiting_placements_);
  if (awaits(Requeue::OrderChanged)) visit(awaiting_order_);
}

void RefusedClasses::add(ClassState& pod_class) {
  pod_class.refusal_serial = ++added_;
  for_lists_of(pod_class, [&](auto& list) { list.add(pod_class); });
  const Instant retry_time = pod_class.wait->retry_time;
  if (retry_time != kNever) by_retry_time_[{retry_time, pod_class.refusal_serial}] = &pod_class;
}

void RefusedClasses::remove(ClassState& pod_class) {
  if (!all_.contains(pod_class)) return;
  for_lists_of(pod_class, [&](auto& list) { list.remove(pod_class); });
  by_retry_time_.erase({pod_class.wait->retry_time, pod_class.refusal_serial});
}

std::vector<ClassState*> RefusedClasses::awaiting(Requeue event) const {
  if (event == Requeue::PeerArrived) return awaiting_peers_.copy();
  if (event == Requeue::PodPlaced) return awaiting_placements_.copy();
  check_equal(event, Requeue::OrderChanged, "an event that classes ask for");
  return awaiting_order_.copy();
}

}  // namespace alicorn::engine
