#include "model/start_estimate.h"

#include <absl/time/time.h>
#include <fmt/core.h>

#include <array>
#include <utility>

#include "model/forecast.h"

namespace alicorn {
namespace {

std::string why_no_estimate(NoEstimate why) {
  switch (why) {
    case NoEstimate::Paused: return "its queue is paused";
    case NoEstimate::NotYet: return "the next forecast will be the first to include it";
    case NoEstimate::GangTimesOut: return "its gang should time out before it has room";
    case NoEstimate::TooFar: return fmt::format("it should not start within {} days", kForecastHorizon.count());
    case NoEstimate::UnknownRunTimes:
      return "it waits for pods that declare no limit (the annotation alicorn.runtime), and whose users have no "
             "earlier runs to guess from";
    case NoEstimate::TooMuchWork: return "the forecast reached its limit on work first";
    case NoEstimate::NeverFits: return "it would not start even after all the pods that can end had ended";
  }
  std::unreachable();
}

}  // namespace

std::string_view name_of(TimeBasis basis) { return basis == TimeBasis::Limits ? "limits" : "guesses"; }

std::string_view name_of(NoEstimate why) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"paused", "not-yet", "gang-times-out", "too-far", "unknown-run-times", "too-much-work", "never-fits"});
  return kNames.at(std::to_underlying(why));
}

std::string describe(const StartOrWhyNot& start) {
  if (!start) return "there is no telling when it starts: " + why_no_estimate(start.error());
  const absl::Time at = absl::FromUnixNanos(start->at.time_since_epoch().count());
  return fmt::format("it should start at {}, going by {}",
                     absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", at, absl::UTCTimeZone()),
                     start->basis == TimeBasis::Limits ? "declared limits" : "guesses from earlier runs");
}

}  // namespace alicorn
