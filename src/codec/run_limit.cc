#include "codec/run_limit.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "base/limits.h"
#include "codec/keys.h"
#include "codec/text.h"
#include "config/plain_values.h"

namespace alicorn::codec {
namespace {

std::optional<Duration> unless_too_long(Duration limit) {
  return limit <= limits::kLongestRunLimit ? std::optional(limit) : std::nullopt;
}

std::optional<Duration> limit_in_seconds(std::int64_t seconds) {
  constexpr std::chrono::seconds kTooLong = limits::kLongestRunLimit + std::chrono::seconds(1);
  return seconds > 0 ? unless_too_long(std::min(std::chrono::seconds(seconds), kTooLong)) : std::nullopt;
}

std::optional<Duration> annotated_limit(Json annotation, std::vector<std::string>& warnings) {
  if (!annotation) return std::nullopt;
  const absl::string_view text = absl::StripAsciiWhitespace({annotation.text().data(), annotation.text().size()});
  const std::optional<Duration> limit = parse_duration({text.data(), text.size()});
  if (limit > Duration::zero()) return unless_too_long(*limit);
  warnings.push_back(
      fmt::format("No run time can be read from {} of the annotation {}, so it is ignored. Write a positive duration "
                  "in hours, minutes or seconds, such as 90m or 48h.",
                  excerpt(annotation.text()), kRunTimeKey));
  return std::nullopt;
}

std::optional<Duration> labelled_limit(Json label, std::vector<std::string>& warnings) {
  if (!label) return std::nullopt;
  const std::optional<std::int64_t> seconds = parse_decimal<std::int64_t>(label.text());
  if (seconds > 0) return limit_in_seconds(*seconds);
  warnings.push_back(
      fmt::format("No run time can be read from {} of the label {}, so it is ignored. Write a positive number of "
                  "seconds, in digits.",
                  excerpt(label.text()), kKueueRunTimeKey));
  return std::nullopt;
}

}  // namespace

std::optional<Duration> run_limit_of(Json metadata, Json spec, std::vector<std::string>& warnings) {
  std::optional<Duration> shortest = active_deadline_of(spec);
  for (const std::optional<Duration> limit : {annotated_limit(metadata["annotations"][kRunTimeKey], warnings),
                                              labelled_limit(metadata["labels"][kKueueRunTimeKey], warnings)}) {
    if (limit && (!shortest || limit < shortest)) shortest = limit;
  }
  return shortest;
}

std::optional<Duration> active_deadline_of(Json spec) {
  return limit_in_seconds(spec["activeDeadlineSeconds"].integer());
}

}  // namespace alicorn::codec
