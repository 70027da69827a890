#pragma once

#include <absl/container/btree_map.h>

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <utility>

#include "engine/state/pod_times.h"

namespace alicorn::engine {

// The placed pods that have a limit or a loan, by when they will have outstayed it.
class LimitTimers {
 public:
  void add(Pod& pod) {
    if (pod.outstays && pod.loan.due() != kNever) late_borrowers_[pod.serial] = &pod;
    if (const Instant when = outstays_at(pod); when != kNever) timers_[{when, pod.serial}] = &pod;
  }
  void remove(const Pod& pod) {
    if (pod.outstays) late_borrowers_.erase(pod.serial);
    if (const Instant when = outstays_at(pod); when != kNever) timers_.erase({when, pod.serial});
  }

  std::size_t size() const { return timers_.size() + late_borrowers_.size(); }
  Instant next() const { return timers_.empty() ? kNever : timers_.begin()->first.first; }
  Pod& next_pod() const { return *timers_.begin()->second; }
  auto late_borrowers() const { return late_borrowers_ | std::views::values; }

 private:
  static Instant outstays_at(const Pod& pod) {
    if (pod.outstays) return kNever;
    const Instant end = declared_end_of(pod);
    return pod.loan.due() != kNever || end == kNever ? pod.loan.due() : end + kTimeToStop;
  }

  absl::btree_map<std::pair<Instant, std::uint64_t>, Pod*> timers_;  // With the pod's serial.
  absl::btree_map<std::uint64_t, Pod*> late_borrowers_;
};

}  // namespace alicorn::engine
