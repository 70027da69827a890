#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "daemon/engine_loop.h"
#include "daemon/wall_clock.h"
#include "sim/simulation.h"

namespace alicorn {

// An engine loop connected to a simulated cluster, in real time. One thread drives it.
class LiveSimulation {
 public:
  // The simulation's clock stands still, `head_start` before the present, until catch_up().
  LiveSimulation(std::shared_ptr<const Configuration> configuration, sim::Scenario scenario, std::uint64_t seed,
                 Duration head_start);

  // Exchanges facts and effects until neither side has any more at the present time.
  void settle();

  // Runs through the head start at full speed, so that there is a history to look at, and then goes on in real time.
  void catch_up();
  // Exchanges facts and effects once. Returns false if the cluster had no new facts.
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
  std::atomic<Instant> past_;  // The simulated time while catching up, and kNever afterwards.
  std::atomic<Duration> lag_;  // How long it took to catch up. Skipping that time would end most pods at once.
  sim::Simulation simulation_;
  std::mutex mutex_;
  Effects effects_;
  EngineLoop loop_;  // Declared last, so that its thread ends first.
};

}  // namespace alicorn
