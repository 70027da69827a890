#include "daemon/live_simulation.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace alicorn {

LiveSimulation::LiveSimulation(std::shared_ptr<const Configuration> configuration, sim::Scenario scenario,
                               std::uint64_t seed)
    : simulation_(std::move(scenario), seed, clock_.now()),
      loop_([this](Effects effects) { keep(std::move(effects)); }) {
  loop_.post(ConfigurationChanged{std::move(configuration)});
}

void LiveSimulation::settle() {
  while (true) {
    std::vector<Fact> facts = simulation_.step(take_effects(), clock_.now());
    if (facts.empty()) return;
    loop_.post(std::move(facts));
    loop_.view(ViewScope::Queues);  // It comes once the engine has answered those facts.
  }
}

Duration LiveSimulation::until_next_event() {
  return std::max(simulation_.next_event() - clock_.now(), Duration::zero());
}

void LiveSimulation::keep(Effects effects) {
  const std::lock_guard lock(mutex_);
  std::ranges::move(effects, std::back_inserter(effects_));
}

Effects LiveSimulation::take_effects() {
  const std::lock_guard lock(mutex_);
  return std::exchange(effects_, {});
}

}  // namespace alicorn
