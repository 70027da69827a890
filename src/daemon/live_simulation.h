#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "daemon/engine_loop.h"
#include "daemon/wall_clock.h"
#include "sim/simulation.h"

namespace alicorn {

// An engine loop joined to a simulated cluster, in real time. One thread drives it.
class LiveSimulation {
 public:
  // Its clock stands still, `head_start` before the present, until catch_up().
  LiveSimulation(std::shared_ptr<const Configuration> configuration, sim::Scenario scenario, std::uint64_t seed,
                 Duration head_start);

  // Passes facts and effects to and fro until neither side has more to say at present.
  void settle();

  // Hurries through the head start, so that there is a history to look at, and goes on from there at the real pace.
  void catch_up();
  // Passes them once. False if there was nothing to say.
  bool exchange();

  // How long the cluster can be left alone, unless the engine acts on a deadline of its own.
  Duration until_next_event();

  EngineLoop& loop() { return loop_; }

 private:
  Instant now() const;
  void keep(Effects effects);
  Effects take_effects();

  WallClock clock_;
  Instant present_ = clock_.now();
  std::atomic<Instant> past_;  // kNever at the real pace.
  std::atomic<Duration> lag_;  // How long it took to catch up. A leap over that would end most pods at once.
  sim::Simulation simulation_;
  std::mutex mutex_;
  Effects effects_;
  EngineLoop loop_;  // Last, so that its thread ends first.
};

}  // namespace alicorn
