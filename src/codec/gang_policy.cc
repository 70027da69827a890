#include "codec/gang_policy.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <expected>

#include "codec/keys.h"
#include "codec/text.h"
#include "config/plain_values.h"
#include "config/spelling.h"
#include "json/json.h"

namespace alicorn::codec {
namespace {

constexpr std::string_view kTimeoutParameter = "placeholderTimeoutInSeconds";
constexpr std::string_view kStyleParameter = "gangSchedulingStyle";
constexpr std::array kPolicyParameters = {kTimeoutParameter, kStyleParameter};
constexpr std::array<std::string_view, 2> kStyleNames = {"Soft", "Hard"};

// The error is the cause and the fix.
std::expected<void, std::string> apply_policy_item(std::string_view item, GangPolicy& policy) {
  if (std::ranges::count(item, '=') != 1) {
    return std::unexpected("it is not one key=value. Put spaces between items, and none around the = sign.");
  }
  const std::string_view key = item.substr(0, item.find('='));
  const std::string_view value = item.substr(key.size() + 1);
  if (key == kTimeoutParameter) {
    const std::int64_t seconds = parse_decimal<std::int64_t>(value).value_or(0);
    if (seconds <= 0) return std::unexpected("the value is not a count above zero. Write seconds, such as 60.");
    policy.timeout = bounded_seconds(seconds);
  } else if (key == kStyleParameter) {
    if (value != "Soft" && value != "Hard")
      return std::unexpected("the style is unknown. " + suggest(value, kStyleNames));
    policy.style = value == "Hard" ? GangStyle::Hard : GangStyle::Soft;
  } else {
    return std::unexpected("the parameter is unknown. " + suggest(key, kPolicyParameters));
  }
  return {};
}

}  // namespace

GangPolicy parse_gang_policy(std::string_view text) {
  constexpr std::size_t kMostWarnings = 4;  // Each warning becomes an event.
  GangPolicy policy;
  for (const absl::string_view piece :
       absl::StrSplit(absl::string_view(text.data(), text.size()), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty())) {
    const std::string_view item(piece.data(), piece.size());
    const auto applied = apply_policy_item(item, policy);
    if (applied || policy.warnings.size() == kMostWarnings) continue;
    policy.warnings.push_back(
        fmt::format("{} in the annotation {} is ignored: {}", excerpt(item), kPolicyParametersKey, applied.error()));
  }
  return policy;
}

}  // namespace alicorn::codec
