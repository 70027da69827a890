#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>
#include <string>

namespace alicorn::test {

// Gives the same draws on every platform, which the standard distributions do not. Draw once in an expression, or
// within braces: compilers evaluate a function's arguments in different orders.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  std::size_t below(std::size_t bound) { return bits_() % bound; }
  std::size_t between(std::size_t least, std::size_t most) { return least + below(most - least + 1); }
  bool percent(std::size_t chance) { return below(100) < chance; }
  std::string pick(std::initializer_list<const char*> choices) { return one_of(choices); }
  // One of the choices, or most likely nothing.
  std::string maybe(std::size_t chance, std::initializer_list<const char*> choices) {
    return percent(chance) ? pick(choices) : "";
  }
  template <typename Range>
  const Range::value_type& one_of(const Range& choices) {
    return *std::next(choices.begin(), static_cast<std::ptrdiff_t>(below(choices.size())));
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace alicorn::test
