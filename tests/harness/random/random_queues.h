#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "harness/random/mix.h"
#include "harness/random/script.h"

namespace alicorn::test {

// Draws one tree of queues, and then valid queue files that each list most of it.
class RandomQueues {
 public:
  RandomQueues(Script& script, Dice& dice, const Mix& mix);

  void write_file();
  // Most likely a leaf of the tree.
  std::string any_queue();

 private:
  // What the queues above leave to a queue, in cores and in applications. No applications means any number.
  struct Allowance {
    std::size_t max = 0;
    std::size_t guaranteed = 0;
    std::size_t applications = 0;
  };
  // One for users and one for groups in each file. A queue may repeat it, or tighten it.
  struct Limit {
    std::string holders;
    std::size_t cores = 0;
    std::size_t applications = 0;
  };
  using Limits = std::vector<Limit>;

  void grow(const std::string& path, std::size_t depth);
  void write_hostile_queue();
  std::string placement_rules();
  // Each returns the cores that it has guaranteed.
  std::size_t write_children(const std::string& path, Allowance allowance, const Limits& limits);
  std::size_t write_queue(const std::string& path, Allowance allowance, Limits limits);
  Limit draw_limit(std::string holders);
  Words limit_entries(Limits& limits, const Allowance& allowance);
  Words properties();

  Script& script_;
  Dice& dice_;
  const Mix& mix_;
  std::map<std::string, Words> children_;
  Words leaves_;
};

}  // namespace alicorn::test
