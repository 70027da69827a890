#include "daemon/live_simulation.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>
#include <vector>

namespace alicorn {
namespace {

constexpr Duration kDemoHistoryPeriod = std::chrono::seconds(2);
constexpr Duration kCatchUpStride = std::chrono::seconds(1);

}  // namespace

LiveSimulation::LiveSimulation(std::shared_ptr<const Configuration> configuration, sim::Scenario scenario,
                               std::uint64_t seed, Duration head_start)
    : past_(present_ - head_start),
      simulation_(std::move(scenario), seed, past_),
      loop_([this](Effects effects) { keep(std::move(effects)); }, std::make_shared<api::Metrics>(), kDemoHistoryPeriod,
            [this] { return now(); }) {
  loop_.post(ConfigurationChanged{std::move(configuration)});
}

void LiveSimulation::settle() {
  while (exchange()) {
  }
}

void LiveSimulation::catch_up() {
  while (past_.load() + kCatchUpStride <= present_) {
    past_ = past_.load() + kCatchUpStride;
    loop_.view(ViewScope::Queues);  // Waits until the engine has met its deadlines.
    settle();
  }
  lag_ = clock_.now() - past_.load();
  past_ = kNever;
}

bool LiveSimulation::exchange() {
  std::vector<Fact> facts = simulation_.step(take_effects(), now());
  if (facts.empty()) return false;
  loop_.post(std::move(facts));
  loop_.view(ViewScope::Queues);  // Waits until the engine has handled those facts.
  return true;
}

Duration LiveSimulation::until_next_event() { return std::max(simulation_.next_event() - now(), Duration::zero()); }

Instant LiveSimulation::now() const {
  const Instant past = past_;
  return past == kNever ? clock_.now() - lag_.load() : past;
}

void LiveSimulation::keep(Effects effects) {
  const std::scoped_lock lock(mutex_);
  std::ranges::move(effects, std::back_inserter(effects_));
}

Effects LiveSimulation::take_effects() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(effects_, {});
}

}  // namespace alicorn
