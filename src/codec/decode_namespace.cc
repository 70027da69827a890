#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/cut_text.h"
#include "base/limits.h"
#include "codec/decode.h"
#include "codec/keys.h"
#include "codec/resources.h"
#include "codec/text.h"
#include "json/json.h"

namespace alicorn::codec {
namespace {

constexpr std::string_view kAllZeros = "it sets nothing above zero. Raise a value, or remove the annotation";

struct LegacyMaximum {
  std::string_view key;
  std::string_view resource;
};

constexpr std::array<LegacyMaximum, 2> kLegacyMaximums = {
    {{.key = kLegacyMaxCpuKey, .resource = "cpu"}, {.key = kLegacyMaxMemoryKey, .resource = "memory"}}};

bool any_positive(const ResourceMap& amounts) {
  return std::ranges::any_of(amounts, [](const auto& entry) { return entry.second > 0; });
}

std::string not_an_amount(std::string_view what) {
  return fmt::format(R"({} is not a quantity of zero or more. Write one such as "4", "500m" or "8Gi")", what);
}

// The error is the cause and the fix.
std::expected<ResourceMap, std::string> parse_resource_annotation(std::string_view text) {
  const Json object = Json::embedded(text);
  if (!object.is_object()) {
    return std::unexpected(fmt::format(
        R"({} cannot be read as a JSON object. Write one such as {{"cpu": "4", "memory": "8Gi"}})", excerpt(text)));
  }
  std::vector<ResourceMap::value_type> entries;
  for (const auto [resource, quantity] : object.fields()) {
    const std::optional<Amount> amount = amount_of(resource, quantity);
    if (!amount || *amount < 0) return std::unexpected(not_an_amount("the value of " + excerpt(resource)));
    if (entries.size() == limits::kResourceNames || resource.size() > limits::kNameBytes) {
      return std::unexpected(fmt::format("it has more than {} resources, or a name of over {} bytes. Leave some out",
                                         limits::kResourceNames, limits::kNameBytes));
    }
    entries.emplace_back(resource_name(resource), *amount);
  }
  std::ranges::reverse(entries);  // If a key is repeated, its last value counts.
  ResourceMap amounts = sorted_map(std::move(entries));
  if (!any_positive(amounts)) return std::unexpected(std::string(kAllZeros));
  return amounts;
}

// An annotation with an empty value counts as absent.
class QuotaAnnotations {
 public:
  explicit QuotaAnnotations(Json annotations) : annotations_(annotations) {}

  ResourceMap max() {
    if (value(kQuotaKey).empty()) return legacy_max();
    ignore_legacy_max(fmt::format("{} takes its place. Move the value there", kQuotaKey));
    return resources(kQuotaKey);
  }

  ResourceMap guaranteed() { return resources(kGuaranteedKey); }

  std::uint64_t max_applications() {
    const std::string_view text = value(kMaxAppsKey);
    if (text.empty()) return 0;
    if (std::uint64_t count = 0; absl::SimpleAtoi({text.data(), text.size()}, &count)) return count;
    ignore(kMaxAppsKey, fmt::format(R"({} is not a count. Write one such as "10")", excerpt(text)));
    return 0;
  }

  std::vector<std::string> warnings() && { return std::move(warnings_); }

 private:
  std::string_view value(std::string_view key) const { return annotations_[key].text(); }

  void ignore(std::string_view key, std::string_view cause_and_fix) {
    warnings_.push_back(fmt::format("The annotation {} is ignored: {}.", key, cause_and_fix));
  }

  void ignore_legacy_max(std::string_view cause_and_fix) {
    for (const LegacyMaximum& legacy : kLegacyMaximums) {
      if (!value(legacy.key).empty()) ignore(legacy.key, cause_and_fix);
    }
  }

  ResourceMap resources(std::string_view key) {
    if (value(key).empty()) return {};
    auto amounts = parse_resource_annotation(value(key));
    if (amounts) return *std::move(amounts);
    ignore(key, amounts.error());
    return {};
  }

  // The two legacy annotations form one quota, so a zero in one bars that resource if the other is positive.
  ResourceMap legacy_max() {
    ResourceMap amounts;
    for (const auto& [key, resource] : kLegacyMaximums) {
      if (value(key).empty()) continue;
      if (const std::optional<Amount> amount = amount_of(resource, value(key)); amount && *amount >= 0) {
        amounts[std::string(resource_name(resource))] = *amount;
      } else {
        ignore(key, not_an_amount(excerpt(value(key))));
      }
    }
    if (any_positive(amounts)) return amounts;
    for (const auto& [key, resource] : kLegacyMaximums) {
      if (amounts.contains(resource_name(resource))) ignore(key, kAllZeros);
    }
    return {};
  }

  Json annotations_;
  std::vector<std::string> warnings_;
};

}  // namespace

NamespaceSpec decode_namespace(const simdjson::dom::element& name_space) {
  const Json metadata = Json(name_space)["metadata"];
  QuotaAnnotations annotations(metadata["annotations"]);
  Quota quota{.max = annotations.max(),
              .guaranteed = annotations.guaranteed(),
              .max_applications = annotations.max_applications()};
  return {.name = metadata["name"].string(),
          .uid = metadata["uid"].string(),
          .labels = metadata["labels"].string_map(),
          .parent_queue = std::string(cut_to(metadata["annotations"][kParentQueueKey].text(), limits::kQueuePathBytes)),
          .quota = std::move(quota),
          .warnings = std::move(annotations).warnings()};
}

NamespaceGone decode_deleted_namespace(const simdjson::dom::element& name_space) {
  return {.name = Json(name_space)["metadata"]["name"].string()};
}

}  // namespace alicorn::codec
