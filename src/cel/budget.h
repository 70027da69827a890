#pragma once

#include <cstddef>
#include <cstdint>

#include "cel/limits.h"

namespace alicorn::cel {

// Work is paid for before it is done. After one refusal all are refused and the result is thrown away, so whoever is
// refused may return anything, as long as it is soon.
class Budget {
 public:
  explicit Budget(std::uint64_t max_steps) : max_steps_(max_steps) {}

  [[nodiscard]] bool spend(std::uint64_t steps) {
    exhausted_ = exhausted_ || steps > max_steps_ - spent_;
    spent_ = exhausted_ ? max_steps_ : spent_ + steps;
    return !exhausted_;
  }

  // For `count` pieces of work of `steps` each.
  [[nodiscard]] bool spend(std::uint64_t count, std::uint64_t steps) {
    std::uint64_t product = 0;
    exhausted_ = exhausted_ || __builtin_mul_overflow(count, steps, &product);
    return spend(product);
  }

  bool exhausted() const { return exhausted_; }
  std::uint64_t spent() const { return spent_; }

 private:
  std::uint64_t max_steps_;
  std::uint64_t spent_ = 0;
  bool exhausted_ = false;
};

constexpr std::uint64_t steps_for_bytes(std::size_t bytes) { return 1 + (bytes / limits::kBytesPerStep); }

}  // namespace alicorn::cel
