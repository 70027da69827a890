#include "codec/task_groups.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <cstddef>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include "codec/keys.h"
#include "codec/resources.h"
#include "codec/task_group_fields.h"
#include "codec/text.h"
#include "config/spelling.h"
#include "json/json.h"

// Each error here is the place, the cause and the fix.
namespace alicorn::codec {
namespace {

constexpr std::string_view kSampleGroup = R"({"name": "workers", "minMember": 2, "minResource": {"cpu": "1"}})";

std::expected<void, std::string> read_member_size(Json min_resource, TaskGroupSpec& group) {
  if (!min_resource.is_object()) {
    return std::unexpected(R"(minResource is missing or not an object. Write one such as {"cpu": "1"})");
  }
  // If a key is repeated, its last value counts.
  std::map<std::string, std::string> quantities;
  for (const auto [resource, quantity] : min_resource.fields()) {
    if (resource == kPods) continue;  // No container may request pods, and each member counts as one.
    quantities[std::string(resource)] =
        quantity.is_text() ? std::string(trimmed(quantity.text())) : quantity.number_text();
  }

  std::vector<ResourceMap::value_type> amounts = {{kPods, 1}};
  for (const auto& [resource, quantity] : quantities) {
    const Amount amount = amount_of(resource, quantity).value_or(-1);
    if (amount < 0) {
      return std::unexpected(
          fmt::format(R"(minResource {} is not a quantity of zero or more. Write one such as "4", "500m" or "8Gi")",
                      excerpt(resource)));
    }
    if (amount == std::numeric_limits<Amount>::max()) {  // Parsing saturates at this value.
      return std::unexpected(
          fmt::format("minResource {} is {}, which is too large. Lower it", excerpt(resource), excerpt(quantity)));
    }
    if (amount > 0) amounts.emplace_back(resource_name(resource), amount);
  }
  group.size = sorted_map(std::move(amounts));
  group.quantities = sorted_map(std::vector<StringMap::value_type>(quantities.begin(), quantities.end()));
  return {};
}

std::expected<TaskGroupSpec, std::string> read_task_group(Json entry) {
  if (!entry.is_object())
    return std::unexpected(fmt::format("it is not an object. Write one such as {}", kSampleGroup));
  const Json members = entry.in_any_case("minMember");
  TaskGroupSpec group{.name = entry.in_any_case("name").string(), .members = members.integer()};
  if (group.name.empty()) return std::unexpected(R"(name is missing or not a string. Write one such as "workers")");
  if (!members.is_integer() || group.members < 0) {
    return std::unexpected("minMember is missing or not a count. Write one such as 2, without quotes");
  }
  auto read = read_member_size(entry.in_any_case("minResource"), group);
  if (read) read = read_placeholder_fields(entry, group);
  if (!read) return std::unexpected(std::move(read.error()));
  return group;
}

std::expected<void, std::string> add_to_total(const TaskGroupSpec& group, std::map<std::string, Amount>& total) {
  if (group.members == 0) return {};
  for (const auto& [resource, amount] : group.size) {
    Amount& sum = total[resource];
    Amount of_group = 0;
    if (__builtin_mul_overflow(amount, group.members, &of_group) || __builtin_add_overflow(sum, of_group, &sum)) {
      return std::unexpected(
          fmt::format("the gang's total of {} is too large. Lower minMember or minResource", excerpt(resource)));
    }
  }
  return {};
}

std::string in_group(std::size_t number, Json entry, std::string_view cause_and_fix) {
  const std::string_view name = entry.in_any_case("name").text();
  return fmt::format("in group {}{}, {}", number, name.empty() ? "" : fmt::format(" ({})", excerpt(name)),
                     cause_and_fix);
}

std::expected<GangSpec, std::string> read_gang(std::string_view text) {
  const Json list = Json::embedded(text);
  if (!list.is_array()) {
    return std::unexpected(
        fmt::format("{} cannot be read as a JSON array. Write one such as [{}]", excerpt(text), kSampleGroup));
  }
  GangSpec gang;
  absl::flat_hash_set<std::string> names;
  std::map<std::string, Amount> total;
  for (const Json entry : list.items()) {
    const auto fault = [&](std::string_view why) {
      return std::unexpected(in_group(gang.groups.size() + 1, entry, why));
    };
    auto group = read_task_group(entry);
    if (!group) return fault(group.error());
    if (!names.insert(group->name).second) return fault("the name is that of an earlier group. Rename one");
    if (const auto added = add_to_total(*group, total); !added) return fault(added.error());
    gang.members += group->members;  // This cannot overflow: add_to_total() has checked the sum of pods.
    gang.groups.push_back(*std::move(group));
  }
  gang.total = sorted_map(std::vector<ResourceMap::value_type>(total.begin(), total.end()));
  return gang;
}

}  // namespace

std::expected<std::optional<GangSpec>, std::string> parse_task_groups(std::string_view text) {
  text = trimmed(text);
  if (text.empty() || text == "null") return std::nullopt;
  auto gang = read_gang(text);
  if (!gang) return std::unexpected(fmt::format("The annotation {} is ignored: {}.", kTaskGroupsKey, gang.error()));
  if (gang->members == 0) return std::nullopt;
  return *std::move(gang);
}

}  // namespace alicorn::codec
