#include "sim/workloads/workload_values.h"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "base/quantity.h"
#include "config/spelling.h"

namespace alicorn::sim {

WorkloadValues::WorkloadValues(const YamlNode& node, std::string_view subject, Keys keys, Problems& problems)
    : YamlFields(node, subject, keys, problems),
      line_(node.line),
      subject_(subject),
      found_(problems),
      keys_are_known_(std::ranges::all_of(
          node.entries(), [&](const YamlEntry& entry) { return std::ranges::count(keys, entry.key) > 0; })) {}

void WorkloadValues::require(std::string_view key, std::string_view example) const {
  if (has(key) || !keys_are_known_) return;  // A misspelt key has been reported already.
  found_.add(line_, fmt::format("The key {} is missing from {}.", key, subject_),
             fmt::format("Add it, as in \"{}: {}\".", key, example));
}

std::int64_t WorkloadValues::integer(std::string_view key, Range allowed, std::int64_t unset) const {
  const WrittenText written = text(key);
  return written.is_set() ? integer_in(written, key, allowed) : unset;
}

template <typename ReadEnd>
Range WorkloadValues::range(const WrittenText& written, std::string_view key, ReadEnd read_end) const {
  const std::string_view both = written.value;
  const std::size_t dots = both.find("..");
  const std::size_t problems_before = found_.count();
  const std::int64_t least = read_end({std::string(trimmed(both.substr(0, dots))), written.line});
  if (dots == std::string_view::npos) return {least, least};
  const std::int64_t most = read_end({std::string(trimmed(both.substr(dots + 2))), written.line});
  if (most < least && found_.count() == problems_before) {
    found_.add(written.line, fmt::format("The range {} of {} runs backwards.", in_quotes(both), key),
               "Put the smaller end first.");
  }
  return {least, std::max(least, most)};
}

Range WorkloadValues::integers(std::string_view key, Range allowed) const {
  const WrittenText written = text(key);
  if (!written.is_set()) return {1, 1};
  return range(written, key, [&](const WrittenText& end) { return integer_in(end, key, allowed); });
}

Duration WorkloadValues::duration(std::string_view key, Duration unset) const {
  const WrittenText written = text(key);
  return written.is_set() ? duration_in(written, key) : unset;
}

Range WorkloadValues::seconds(std::string_view key) const {
  const WrittenText written = text(key);
  if (!written.is_set()) return {};
  return range(written, key, [&](const WrittenText& end) {
    return std::chrono::ceil<std::chrono::seconds>(duration_in(end, key)).count();
  });
}

std::string_view WorkloadValues::choice(std::string_view key, Keys choices) const {
  const WrittenText written = text(key);
  if (!written.is_set()) return {};
  const auto* chosen = std::ranges::find(choices, lower_case(written.value));
  if (chosen != choices.end()) return *chosen;
  found_.add(written.line, fmt::format("{} is not a value of {}.", in_quotes(written.value), key),
             suggest(written.value, choices));
  return {};
}

StringMap WorkloadValues::labels(std::string_view key) const {
  const WrittenMap written = texts_by_name(key);
  StringMap labels;
  for (const auto& [name, value] : written.value) labels[name] = value.value;
  return labels;
}

ResourceMap WorkloadValues::resources(std::string_view key) const {
  const WrittenMap written = texts_by_name(key);
  if (written.value.contains("cpu") && written.value.contains(kVcore)) {
    found_.add(written.line, "Both cpu and vcore are set, and they are one resource.", "Remove one.");
  }
  std::vector<ResourceMap::value_type> amounts;
  for (const auto& [name, quantity] : written.value) {
    const bool is_cpu = name == "cpu" || name == kVcore;
    const Amount amount = parse_quantity(quantity.value, is_cpu ? Unit::Thousandths : Unit::Whole).value_or(-1);
    if (amount < 0 || amount == std::numeric_limits<Amount>::max()) {
      found_.add(quantity.line, fmt::format("{} is not an amount of {}.", in_quotes(quantity.value), printable(name)),
                 "Write a Kubernetes quantity, such as 4, 500m or 8Gi.");
    } else if (amount > 0 || name == kPods) {
      amounts.emplace_back(is_cpu ? kVcore : name, amount);
    }
  }
  return sorted_map(std::move(amounts));
}

std::int64_t WorkloadValues::integer_in(const WrittenText& written, std::string_view key, Range allowed) const {
  std::int64_t value = 0;
  if (absl::SimpleAtoi(written.value, &value) && value >= allowed.least && value <= allowed.most) return value;
  found_.add(written.line, fmt::format("The value of {} cannot be {}.", key, in_quotes(written.value)),
             fmt::format("Write a whole number from {} to {}.", allowed.least, allowed.most));
  return allowed.least;
}

Duration WorkloadValues::duration_in(const WrittenText& written, std::string_view key) const {
  const Duration value = parse_duration(written.value).value_or(Duration::min());
  if (value >= Duration::zero() && value <= kLongestTime) return value;
  found_.add(written.line, fmt::format("The value of {} cannot be {}.", key, in_quotes(written.value)),
             "Write a time of up to 100 years in ms, s, m or h, such as 90s or 1h30m.");
  return {};
}

}  // namespace alicorn::sim
