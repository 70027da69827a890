#pragma once

#include <functional>
#include <string>

#include "harness/random/dice.h"
#include "harness/random/mix.h"
#include "harness/random/script.h"

namespace alicorn::test {

// What the operators of training jobs do. Each group's name says its API and its namespace.
class RandomPodGroups {
 public:
  RandomPodGroups(Script& script, Dice& dice, const Mix& mix);

  // `any_traits` draws words that would suit any pod.
  void make_one(const std::string& queue, const std::function<Words()>& any_traits);
  Words topology();

 private:
  void declare(const std::string& name, const std::string& queue);
  void add_members(const std::string& name, const Words& words);
  void end_member();

  Script& script_;
  Dice& dice_;
  const Mix& mix_;
  int members_made_ = 0;
};

}  // namespace alicorn::test
