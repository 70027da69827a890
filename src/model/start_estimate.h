#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"
#include "model/expected_end.h"

namespace alicorn {

struct ExpectedStart {
  Instant at;
  TimeBasis basis = TimeBasis::Limits;

  auto operator<=>(const ExpectedStart&) const = default;
};

// Why there is no telling when a pod starts. An application has the first that any of its pods has.
enum class NoEstimate : std::uint8_t {
  Paused,
  NotYet,  // It came after the latest forecast.
  GangTimesOut,
  TooFar,
  UnknownRunTimes,
  TooMuchWork,
  NeverFits,
};

using StartOrWhyNot = std::expected<ExpectedStart, NoEstimate>;

// Of a waiting pod, or of the first of an application's waiting pods to start.
struct StartEstimate {
  StartOrWhyNot start = std::unexpected(NoEstimate::NotYet);
  std::optional<Instant> as_of;  // The moment from which the forecast ran.
  // Among the waiting applications of its queue, in the order in which they are offered room. From 1.
  std::size_t place = 0;
  std::size_t in_line = 0;
};

// For the API: "limits", "unknown-run-times".
std::string_view name_of(TimeBasis basis);
std::string_view name_of(NoEstimate why);
// One line, without the place in line. It names no other pod.
std::string describe(const StartOrWhyNot& start);

}  // namespace alicorn
