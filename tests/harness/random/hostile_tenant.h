#pragma once

#include <string>

#include "harness/random/dice.h"
#include "harness/random/mix.h"
#include "harness/random/script.h"

namespace alicorn::test {

// A namespace whose pods make every claim that might buy them something of a neighbour's.
class HostileTenant {
 public:
  HostileTenant(Script& script, Dice& dice, const Mix& mix);

  // `queue` is one that it may not use.
  void submit(const std::string& queue);

 private:
  Words false_claim();
  std::string any_node() { return "n" + std::to_string(dice_.below(mix_.nodes)); }

  Script& script_;
  Dice& dice_;
  const Mix& mix_;
  int pods_made_ = 0;
};

}  // namespace alicorn::test
