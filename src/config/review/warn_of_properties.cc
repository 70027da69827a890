#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "config/plain_values.h"
#include "config/review/warnings.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

// The fix for a property's value, if it needs one.
using Fix = std::optional<std::string>;

Fix unless_one_of(const std::string& value, const std::vector<std::string_view>& choices) {
  return std::ranges::count(choices, value) != 0 ? Fix() : suggest(value, choices);
}

Fix unless_duration(const std::string& value, Duration least) {
  return parse_duration(value) >= least
             ? Fix()
             : "Write a positive duration with a unit of h, m or s, such as 45s, 1h30m or 168h.";
}

Fix unless_switch(const std::string& value) { return parse_switch(value) ? Fix() : R"(Write "true" or "false".)"; }

template <typename Integer>
Fix unless_integer(const std::string& value) {
  return parse_decimal<Integer>(value) ? Fix() : "Write a whole number, in digits.";
}

struct KnownProperty {
  std::string_view name;
  Fix (*fix_for)(const std::string& value);
};

constexpr auto kKnownProperties = std::to_array<KnownProperty>({
    {"application.sort.policy", [](const std::string& v) { return unless_one_of(v, {"fifo", "fair", "stateaware"}); }},
    {"application.sort.priority",
     [](const std::string& v) { return unless_one_of(lower_case(v), {"enabled", "disabled"}); }},
    {"priority.policy", [](const std::string& v) { return unless_one_of(lower_case(v), {"default", "fence"}); }},
    {"priority.offset", unless_integer<std::int32_t>},
    {"preemption.policy",
     [](const std::string& v) { return unless_one_of(lower_case(v), {"default", "fence", "disabled"}); }},
    {"preemption.delay", [](const std::string& v) { return unless_duration(v, Duration(1)); }},
    {"quota.preemption.delay", [](const std::string& v) { return unless_duration(v, Duration(0)); }},
    {"application.unschedasks.backoff", unless_integer<std::uint64_t>},
    {"application.unschedasks.backoff.delay", [](const std::string& v) { return unless_duration(v, Duration(1)); }},
    {"alicorn.order", [](const std::string& v) { return unless_one_of(lower_case(v), {"default", "smallest"}); }},
    {"alicorn.backfill.guesses", unless_switch},
    {"alicorn.fairshare.halfLife", [](const std::string& v) { return unless_duration(v, Duration(0)); }},
    {"alicorn.preemption.withinQueue", unless_switch},
    {"alicorn.preemption.minRuntime", [](const std::string& v) { return unless_duration(v, Duration(0)); }},
    {"alicorn.paused", unless_switch},
});

void warn_of_property(const std::string& name, const WrittenText& written, Problems& warnings) {
  const auto* known = std::ranges::find(kKnownProperties, name, &KnownProperty::name);
  if (known == kKnownProperties.end()) {
    std::array<std::string_view, kKnownProperties.size()> names;
    std::ranges::transform(kKnownProperties, names.begin(), &KnownProperty::name);
    warnings.add(written.line, fmt::format("{} is no known property, so it has no effect.", in_quotes(name)),
                 suggest(name, names));
  } else if (const Fix fix = known->fix_for(written.value)) {
    warnings.add(written.line,
                 fmt::format("{} is no value of {}, so the default applies.", in_quotes(written.value), name), *fix);
  }
}

}  // namespace

void warn_of_properties(const WrittenQueue& root, Problems& warnings) {
  for_each_queue(root, [&](const WrittenQueue& queue, const std::string& /*path*/) {
    for (const WrittenMap* properties : {&queue.properties, &queue.child_template.properties}) {
      for (const auto& [name, written] : properties->value) warn_of_property(name, written, warnings);
    }
  });
}

}  // namespace alicorn
