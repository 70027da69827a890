#include "config/queue_properties.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/plain_values.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

constexpr std::string_view kPriorityPolicyProperty = "priority.policy";
constexpr std::string_view kPriorityOffsetProperty = "priority.offset";
constexpr std::string_view kPreemptionPolicyProperty = "preemption.policy";

PreemptionPolicy parse_preemption_policy(std::string_view text) {
  const std::string policy = lower_case(text);
  if (policy == "fence") return PreemptionPolicy::Fence;
  return policy == "disabled" ? PreemptionPolicy::Disabled : PreemptionPolicy::Default;
}

Duration positive_duration_or(std::string_view text, Duration fallback) {
  const auto duration = parse_duration(text);
  return duration && *duration > Duration::zero() ? *duration : fallback;
}

std::string inherited_value(std::string_view name, const std::string& value) {
  if (name == kPriorityPolicyProperty) return "default";
  if (name == kPriorityOffsetProperty) return "0";
  if (name == kPreemptionPolicyProperty && parse_preemption_policy(value) != PreemptionPolicy::Disabled)
    return "default";
  return value;
}

}  // namespace

QueueProperties parse_queue_properties(StringMap text) {
  const auto value_of = [&text](std::string_view name) {
    const std::string* value = find_value(text, name);
    return value == nullptr ? std::string_view() : std::string_view(*value);
  };
  const auto is_on = [&](std::string_view name) { return parse_switch(value_of(name)).value_or(false); };
  const QueueProperties defaults;
  return {
      .application_sort = value_of("application.sort.policy") == "fair" ? ApplicationSort::Fair : ApplicationSort::Fifo,
      .priority_first = lower_case(value_of("application.sort.priority")) != "disabled",
      .priority_fence = lower_case(value_of(kPriorityPolicyProperty)) == "fence",
      .priority_offset = parse_decimal<std::int32_t>(value_of(kPriorityOffsetProperty)).value_or(0),
      .preemption_policy = parse_preemption_policy(value_of(kPreemptionPolicyProperty)),
      .preemption_delay = positive_duration_or(value_of("preemption.delay"), defaults.preemption_delay),
      .quota_preemption_delay =
          positive_duration_or(value_of("quota.preemption.delay"), defaults.quota_preemption_delay),
      .smallest_first = lower_case(value_of("alicorn.order")) == "smallest",
      .lends_on_guesses = is_on("alicorn.backfill.guesses"),
      .preempts_within_queue = is_on("alicorn.preemption.withinQueue"),
      .paused = is_on("alicorn.paused"),
      .half_life = positive_duration_or(value_of("alicorn.fairshare.halfLife"), {}),
      .min_runtime = positive_duration_or(value_of("alicorn.preemption.minRuntime"), {}),
      .text = std::move(text)};
}

StringMap inherit_properties(const StringMap& parent, const StringMap& own) {
  std::vector<StringMap::value_type> entries(own.begin(), own.end());
  for (const auto& [name, value] : parent) entries.emplace_back(name, inherited_value(name, value));
  return sorted_map(std::move(entries));
}

StringMap with_policies(const StringMap& properties, const StringMap& of_template, const StringMap& of_parent) {
  const auto is_policy = [](const auto& property) { return property.first.starts_with("alicorn."); };
  std::vector<StringMap::value_type> entries;
  std::ranges::remove_copy_if(properties, std::back_inserter(entries), is_policy);
  std::ranges::copy_if(of_template, std::back_inserter(entries), is_policy);
  std::ranges::copy_if(of_parent, std::back_inserter(entries), is_policy);
  return sorted_map(std::move(entries));
}

}  // namespace alicorn
