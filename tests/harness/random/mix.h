#pragma once

#include <cstddef>

#include "harness/random/dice.h"

namespace alicorn::test {

// The size of a random run, and what can happen in it. By default, all but devices and a standby.
struct Mix {
  std::size_t nodes = 6;
  std::size_t steps = 120;
  // In a hundred changes, for each of these that the mix has.
  std::size_t gang_share = 16;
  std::size_t reload_share = 4;

  // Without these four, the naive scheduler can check nearly every pass.
  bool gangs = true;
  bool pod_groups = true;
  bool preemption = true;
  bool reservations = true;

  bool topology = true;
  bool run_limits = true;
  bool policies = true;  // Alicorn's own properties of queues.
  bool limits = true;
  bool priorities = true;
  bool node_filters = true;
  bool peer_rules = true;
  bool volumes = true;
  bool preferences = true;
  bool gpus = true;      // Many nodes and pods have some.
  bool devices = false;  // The naive scheduler checks no pass of such a run.
  bool odd_pods = true;  // Foreign, gated, resized, bound by another scheduler.
  bool hostile_tenant = true;
  bool lookups = true;

  bool reloads = true;
  bool node_loss = true;
  bool slow_exits = true;
  bool faulty_writes = true;
  bool late_watches = true;
  bool restarts = true;
  bool standby = false;
};

// Each run leaves much out. With everything at once, most pods would fit nowhere and few features would ever meet.
Mix draw_mix(Dice& dice);

}  // namespace alicorn::test
