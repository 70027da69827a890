#pragma once

#include <cstdint>

#include "base/time.h"

namespace alicorn {

// What a time in the future rests on, the firmer first.
enum class TimeBasis : std::uint8_t { Limits, Guesses };

struct ExpectedEnd {
  Instant at;
  TimeBasis basis = TimeBasis::Limits;

  auto operator<=>(const ExpectedEnd&) const = default;
};

}  // namespace alicorn
