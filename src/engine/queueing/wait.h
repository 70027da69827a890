#pragma once

#include <algorithm>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <utility>

#include "engine/queueing/refusal.h"
#include "engine/state/requeue.h"

namespace alicorn::engine {

// A delay in a queue file can be so long that adding it to an instant would overflow.
constexpr Duration kLongestDelay = std::chrono::years(30);

enum class VictimSearchDue : std::uint8_t {
  Never,  // While the obstacle stands.
  AtRetryTime,
  AfterAnyChange,
};

// Why a class is refused, and when to look at it again, apart from the events that reach every class.
struct Wait {
  Refusal refusal;
  PreemptionStatus preemption = PreemptionStatus::NoUse;
  VictimSearchDue next_victim_search = VictimSearchDue::Never;
  Instant retry_time = kNever;
  std::bitset<kOptInRequeues> retry_events;
  // The unit lacks nodes that it could have one day, and holds none. No unit behind it may hold those nodes first.
  bool in_line = false;
  bool needs_other_nodes = false;      // Those that there are would not do, even when drained.
  bool peers_close_all_nodes = false;  // By its own affinity or anti-affinity, whatever room they have.
  bool is_for_chosen_devices = false;  // The unit had nodes, and the refusal is of the devices that it would get there.

  void retry_at(Instant when) { retry_time = std::min(retry_time, when); }
  bool awaits(Requeue event) const { return retry_events.test(std::to_underlying(event)); }
  void retry_on(Requeue event) { retry_events.set(std::to_underlying(event)); }
};

}  // namespace alicorn::engine
