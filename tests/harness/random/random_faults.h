#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "harness/random/mix.h"
#include "harness/random/script.h"

namespace alicorn::test {

// What goes wrong between the engine and its cluster.
class RandomFaults {
 public:
  RandomFaults(Script& script, Dice& dice, const Mix& mix) : script_(script), dice_(dice), mix_(mix) {}

  // Some time passes, faults strike, and the engine takes a step on the facts that get through.
  void take_step();

 private:
  void pass_time();
  void interrupt();
  void toggle_refusal();
  void disturb_writes();
  void disturb(const TestServer::OpenWrite& write);
  Words order_of_streams();

  Script& script_;
  Dice& dice_;
  const Mix& mix_;
  std::string refusal_;                        // A mode that lasts for some steps.
  std::map<std::string, std::size_t> stalls_;  // Steps for which each stream has yet to lag.
};

}  // namespace alicorn::test
