#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "engine/engine.h"
#include "sim/demo_scenario.h"

namespace alicorn::sim {

// The demo on simulated time.
class DemoRun {
 public:
  static constexpr Instant kStart{std::chrono::hours(500'000)};

  explicit DemoRun(std::uint64_t seed, WaitStatuses notices = WaitStatuses::Posted, int scale = 1)
      : simulation_(demo_scenario(scale), seed, kStart), engine_(nullptr, notices) {
    const std::vector<Fact> facts = {TimeIs{now_}, ConfigurationChanged{demo_configuration(scale)}};
    engine_.step(facts);
  }

  void run_until(Instant end) {
    for (; now_ <= end; now_ = std::min(simulation_.next_event(), wake_at_)) {
      std::vector<Fact> facts = simulation_.step({}, now_);
      do {
        facts.insert(facts.begin(), TimeIs{now_});
        const Effects effects = engine_.step(facts);
        note(effects);
        ASSERT_THAT(engine_.audit(), testing::IsEmpty());
        facts = simulation_.step(effects, now_);
      } while (!facts.empty());
    }
  }

  Amount used(const std::string& path, const std::string& resource) const {
    const ClusterView view = engine_.view(ViewScope::Queues);
    QueueRow queue = view.queues.at(std::ranges::find(view.queues, path, &QueueRow::path) - view.queues.begin());
    return queue.used[resource];
  }

  ClusterView view() const { return engine_.view(ViewScope::Full); }
  Snapshot snapshot() const { return engine_.snapshot(); }
  const std::vector<std::string>& binds() const { return binds_; }

 private:
  void note(const Effects& effects) {
    wake_at_ = kNever;
    for (const Effect& effect : effects) {
      if (const auto* wake = std::get_if<WakeAt>(&effect)) wake_at_ = wake->when;
      if (const auto* bind = std::get_if<Bind>(&effect)) {
        binds_.push_back(fmt::format("{} {} {}", (now_ - kStart).count(), bind->pod->name, bind->node));
      }
    }
  }

  Instant now_ = kStart;
  Instant wake_at_ = kNever;
  Simulation simulation_;
  Engine engine_;
  std::vector<std::string> binds_;
};

}  // namespace alicorn::sim
