#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>

#include "engine/scenario_words.h"
#include "engine/test_cluster.h"

namespace alicorn::test {

// Gives the same draws on every platform, which the standard distributions do not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  std::size_t below(std::size_t bound) { return bits_() % bound; }
  bool percent(std::size_t chance) { return below(100) < chance; }
  std::string pick(std::initializer_list<const char*> choices) { return choices.begin()[below(choices.size())]; }
  // One of the choices, or most likely nothing.
  std::string maybe(std::size_t chance, std::initializer_list<const char*> choices) {
    return percent(chance) ? pick(choices) : "";
  }

 private:
  std::mt19937_64 bits_;
};

// Without contention there are no gangs, and only pods that require a node make claims.
enum class Contention : std::uint8_t { Off, On };

// What tenants and administrators do to a cluster.
class RandomChanges {
 public:
  RandomChanges(TestCluster& cluster, Dice& dice, std::size_t node_count, Contention contention);

  void make_one();
  // Each claim that the controllers could bind, with that chance in a hundred.
  void serve_claims(std::size_t chance);
  // Each terminating pod likewise. A victim's controller creates it again.
  void end_terminating(std::size_t chance);

 private:
  void reconfigure();
  std::string queue_keys(const std::string& path);
  void put_namespace(const std::string& name);
  void put_node(std::size_t index);
  void submit();
  void submit_gang();
  void submit_plain();
  void contend();
  Words constraints();
  Words peer_rules();
  void change_storage();
  void disturb_pod();
  std::string any_node() { return "n" + std::to_string(dice_.below(node_count_)); }

  TestCluster& cluster_;
  Dice& dice_;
  std::size_t node_count_;
  bool contended_;
  int submitted_ = 0;
};

}  // namespace alicorn::test
