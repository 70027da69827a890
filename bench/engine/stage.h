#pragma once

#include <absl/container/flat_hash_set.h>

#include <chrono>
#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "api/event_log.h"
#include "engine/engine.h"
#include "model/spec_sharing.h"
#include "sim/simulated_claims.h"

namespace alicorn::bench {

using Seconds = std::chrono::duration<double>;

constexpr Instant kStart(std::chrono::years(50));

// An engine whose writes all land at once. Only the engine's side is timed: its steps, and the logging of its records.
class Stage {
 public:
  Stage(const std::string& queue_file, const std::vector<NodeSpec>& nodes, StringMap settings = {});

  void add(PodSpec pod);
  // With a ResourceClaim of its own.
  void add(PodSpec pod, DeviceRequests devices);
  void tell(Fact fact) { facts_.push_back(std::move(fact)); }
  // Of those that the engine has placed.
  void end_oldest_pod();
  // As the watch would, for all that are placed. They can then no longer be ended.
  void show_pods_bound();
  void wait(Duration time) { now_ += time; }
  Instant now() const { return now_; }

  struct Work {
    std::size_t binds = 0;
    std::size_t deletes = 0;
    Seconds time{};  // Of the processor.
    Seconds longest_step{};

    Work& operator+=(const Work& more);
  };
  Work step();
  // Steps until there is nothing more to do at this time.
  Work settle();
  // The same, and again whenever the engine asks to be woken before the time has passed.
  Work run_for(Duration time);
  // The processor time of one forecast, within the daemon's limits.
  Seconds forecast() const;
  bool has_bound(const PodSpec& pod) const;

 private:
  void answer(const Effect& effect, Work& work);

  SpecSharing sharing_;
  Engine engine_;
  std::unique_ptr<api::EventLog> events_ = std::make_unique<api::EventLog>();
  sim::SimulatedClaims claims_;
  Instant now_ = kStart;
  Instant wake_at_ = kNever;
  std::vector<Fact> facts_ = {TimeIs{}};
  std::deque<Bind> placed_;
  absl::flat_hash_set<std::string> deleted_;  // The UIDs of those among them that have gone.
};

constexpr std::size_t kDeepPodsPerNode = 30;
// The deep queues, with applications of 15 pods that have just arrived. All will fit.
std::unique_ptr<Stage> deep_stage(std::size_t nodes);

}  // namespace alicorn::bench
