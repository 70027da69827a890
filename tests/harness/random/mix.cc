#include "harness/random/mix.h"

namespace alicorn::test {

Mix draw_mix(Dice& dice) {
  Mix mix{.nodes = dice.between(1, 4),
          .steps = dice.between(10, 32),
          .gang_share = dice.between(10, 45),
          .reload_share = dice.between(2, 10),
          .gangs = dice.percent(50),
          .pod_groups = dice.percent(45),
          .preemption = dice.percent(75),
          .reservations = dice.percent(65),
          .topology = dice.percent(40),
          .run_limits = dice.percent(45),
          .policies = dice.percent(25),
          .limits = dice.percent(40),
          .priorities = dice.percent(40),
          .node_filters = dice.percent(30),
          .peer_rules = dice.percent(35),
          .volumes = dice.percent(25),
          .preferences = dice.percent(25),
          .gpus = dice.percent(25),
          .devices = dice.percent(25),
          .odd_pods = dice.percent(45),
          .hostile_tenant = dice.percent(40),
          .lookups = dice.percent(10),
          .reloads = dice.percent(45),
          .node_loss = dice.percent(50),
          .slow_exits = dice.percent(60),
          .faulty_writes = dice.percent(70),
          .late_watches = dice.percent(60),
          .restarts = dice.percent(35),
          .standby = dice.percent(8)};
  const std::size_t size = dice.below(1000);
  if (size < 1) {  // Several blocks of nodes.
    mix.nodes = dice.between(70, 150);
  } else if (size < 10) {
    mix.nodes = dice.between(2, 12);
    mix.steps = 120;
  }
  return mix;
}

}  // namespace alicorn::test
