#pragma once

#include <string>

#include "harness/random/dice.h"
#include "harness/random/mix.h"
#include "harness/random/script.h"

namespace alicorn::test {

// What drivers, the claim controller and the authors of ResourceClaims do.
class RandomDevices {
 public:
  RandomDevices(Script& script, Dice& dice, const Mix& mix) : script_(script), dice_(dice), mix_(mix) {}

  void set_up();
  void make_one();
  void free_some();
  // For a pod.
  Words claims();

 private:
  void put_slice(std::size_t node);
  void put_claim();
  std::string requests();

  Script& script_;
  Dice& dice_;
  const Mix& mix_;
};

}  // namespace alicorn::test
