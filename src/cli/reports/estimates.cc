#include "cli/reports/estimates.h"

#include <fmt/core.h>

#include <chrono>

#include "base/amounts.h"

namespace alicorn::cli {
namespace {

std::string time_to_start(Json estimate, const Style& style) {
  const Instant start = instant_of(estimate["start"]);
  return start < style.now + std::chrono::seconds(1) ? "now" : style.relative(start);
}

}  // namespace

std::string start_cell(Json estimate, const Style& style) {
  if (!estimate["start"]) return fmt::format("unknown ({})", estimate["whyNot"].text());
  return fmt::format("{} ({})", time_to_start(estimate, style), estimate["basis"].text());
}

std::vector<std::string> start_lines(Json estimate, const Style& style) {
  if (!estimate) return {};
  if (!estimate["start"]) return {estimate["text"].string()};
  return {fmt::format("{}: {}", time_to_start(estimate, style), estimate["text"].text())};
}

std::vector<std::string> place_lines(Json estimate) {
  if (!estimate) return {};
  return {fmt::format("{} of {} in its queue", estimate["place"].integer(),
                      counted(estimate["inLine"].integer(), "waiting application"))};
}

}  // namespace alicorn::cli
