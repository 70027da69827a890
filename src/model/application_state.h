#pragma once

#include <cstdint>
#include <string_view>

#include "base/time.h"

namespace alicorn {

enum class ApplicationState : std::uint8_t {
  New,
  Accepted,
  Resuming,
  Running,
  Completing,
  Completed,
  Failing,
  Failed,
  Rejected
};

std::string_view name_of(ApplicationState state);

struct StateChange {
  Instant at;
  ApplicationState state = ApplicationState::New;
};

}  // namespace alicorn
