#include "codec/task_group_fields.h"

#include <fmt/core.h>

#include <array>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <cstdint>
#include <string_view>
#include <utility>

#include "codec/text.h"
#include "codec/topology_request.h"

// A task group's keys may be in any case, at any depth, but the API server drops keys in the wrong case. So what goes
// into a placeholder is copied field by field.
namespace alicorn::codec {
namespace {

enum class FieldType : std::uint8_t {
  Text,
  Integer,
  TextMap,
  // The other types are objects, whose fields kKnownFields lists.
  Placement,
  Toleration,
  Spread,
  Affinity,
  NodeAffinity,
  NodeTerms,
  WeightedNodeTerm,
  NodeTerm,
  PodAffinity,
  WeightedPodTerm,
  PodTerm,
  Selector,
  Expression,
};

struct KnownField {
  FieldType of;
  std::string_view key;
  FieldType type = FieldType::Text;
  bool list = false;
};

constexpr bool kListOfThem = true;

constexpr auto kKnownFields = std::to_array<KnownField>({
    {FieldType::Placement, "nodeSelector", FieldType::TextMap},
    {FieldType::Placement, "tolerations", FieldType::Toleration, kListOfThem},
    {FieldType::Placement, "affinity", FieldType::Affinity},
    {FieldType::Placement, "topologySpreadConstraints", FieldType::Spread, kListOfThem},
    {FieldType::Toleration, "key"},
    {FieldType::Toleration, "operator"},
    {FieldType::Toleration, "value"},
    {FieldType::Toleration, "effect"},
    {FieldType::Toleration, "tolerationSeconds", FieldType::Integer},
    {FieldType::Spread, "maxSkew", FieldType::Integer},
    {FieldType::Spread, "topologyKey"},
    {FieldType::Spread, "whenUnsatisfiable"},
    {FieldType::Spread, "labelSelector", FieldType::Selector},
    {FieldType::Spread, "minDomains", FieldType::Integer},
    {FieldType::Spread, "nodeAffinityPolicy"},
    {FieldType::Spread, "nodeTaintsPolicy"},
    {FieldType::Spread, "matchLabelKeys", FieldType::Text, kListOfThem},
    {FieldType::Affinity, "nodeAffinity", FieldType::NodeAffinity},
    {FieldType::Affinity, "podAffinity", FieldType::PodAffinity},
    {FieldType::Affinity, "podAntiAffinity", FieldType::PodAffinity},
    {FieldType::NodeAffinity, "requiredDuringSchedulingIgnoredDuringExecution", FieldType::NodeTerms},
    {FieldType::NodeAffinity, "preferredDuringSchedulingIgnoredDuringExecution", FieldType::WeightedNodeTerm,
     kListOfThem},
    {FieldType::NodeTerms, "nodeSelectorTerms", FieldType::NodeTerm, kListOfThem},
    {FieldType::WeightedNodeTerm, "weight", FieldType::Integer},
    {FieldType::WeightedNodeTerm, "preference", FieldType::NodeTerm},
    {FieldType::NodeTerm, "matchExpressions", FieldType::Expression, kListOfThem},
    {FieldType::NodeTerm, "matchFields", FieldType::Expression, kListOfThem},
    {FieldType::PodAffinity, "requiredDuringSchedulingIgnoredDuringExecution", FieldType::PodTerm, kListOfThem},
    {FieldType::PodAffinity, "preferredDuringSchedulingIgnoredDuringExecution", FieldType::WeightedPodTerm,
     kListOfThem},
    {FieldType::WeightedPodTerm, "weight", FieldType::Integer},
    {FieldType::WeightedPodTerm, "podAffinityTerm", FieldType::PodTerm},
    {FieldType::PodTerm, "labelSelector", FieldType::Selector},
    {FieldType::PodTerm, "namespaces", FieldType::Text, kListOfThem},
    {FieldType::PodTerm, "topologyKey"},
    {FieldType::PodTerm, "namespaceSelector", FieldType::Selector},
    {FieldType::PodTerm, "matchLabelKeys", FieldType::Text, kListOfThem},
    {FieldType::PodTerm, "mismatchLabelKeys", FieldType::Text, kListOfThem},
    {FieldType::Selector, "matchLabels", FieldType::TextMap},
    {FieldType::Selector, "matchExpressions", FieldType::Expression, kListOfThem},
    {FieldType::Expression, "key"},
    {FieldType::Expression, "operator"},
    {FieldType::Expression, "values", FieldType::Text, kListOfThem},
});

// The error starts with the rest of the path, so that each caller can put its own step in front.
using Copy = std::expected<boost::json::value, std::string>;

constexpr std::string_view kNotText = " is not a string. Put it in quotes";
constexpr std::string_view kNotObject = " is not an object. Write it in braces";

std::expected<StringMap, std::string> checked_text_map(Json map) {
  if (map && !map.is_object()) return std::unexpected(std::string(kNotObject));
  for (const auto [key, value] : map.fields()) {
    if (value && !value.is_text()) return std::unexpected(fmt::format(" {}{}", excerpt(key), kNotText));
  }
  return map.string_map();
}

Copy copy_as(FieldType type, Json value);

Copy copy_text_map(Json map) {
  const auto entries = checked_text_map(map);
  if (!entries) return std::unexpected(entries.error());
  boost::json::object copy;
  for (const auto& [key, value] : *entries) copy[key] = value;
  return copy;
}

Copy copy_list(FieldType type, Json list) {
  if (!list.is_array()) return std::unexpected(" is not an array. Write it in square brackets");
  boost::json::array items;
  for (const Json item : list.items()) {
    Copy copy = copy_as(type, item);
    if (!copy) return std::unexpected(fmt::format("[{}]{}", items.size(), copy.error()));
    items.push_back(*std::move(copy));
  }
  return items;
}

Copy copy_known_fields(FieldType type, Json object) {
  if (!object.is_object()) return std::unexpected(std::string(kNotObject));
  boost::json::object fields;
  for (const KnownField& field : kKnownFields) {
    const Json value = field.of == type ? object.in_any_case(field.key) : Json();
    if (!value) continue;
    Copy copy = field.list ? copy_list(field.type, value) : copy_as(field.type, value);
    if (!copy)
      return std::unexpected(fmt::format("{}{}{}", type == FieldType::Placement ? "" : ".", field.key, copy.error()));
    fields[field.key] = *std::move(copy);
  }
  return fields;
}

Copy copy_as(FieldType type, Json value) {
  switch (type) {
    case FieldType::Text:
      if (!value.is_text()) return std::unexpected(std::string(kNotText));
      return boost::json::value(value.text());
    case FieldType::Integer:
      if (!value.is_integer()) return std::unexpected(" is not a whole number. Write one such as 1, without quotes");
      return boost::json::value(value.integer());
    case FieldType::TextMap: return copy_text_map(value);
    default: return copy_known_fields(type, value);
  }
}

}  // namespace

std::expected<void, std::string> read_placeholder_fields(Json entry, TaskGroupSpec& group) {
  auto labels = checked_text_map(entry.in_any_case("labels"));
  if (!labels) return std::unexpected("labels" + labels.error());
  auto annotations = checked_text_map(entry.in_any_case("annotations"));
  if (!annotations) return std::unexpected("annotations" + annotations.error());
  const Copy placement = copy_known_fields(FieldType::Placement, entry);
  if (!placement) return std::unexpected(placement.error());
  group.labels = *std::move(labels);
  group.annotations = *std::move(annotations);
  // A malformed request is reported on the placeholders, which get the annotations.
  group.topology = topology_request_of(group.labels, [&](std::string_view key) {
                     return label_value(group.annotations, key);
                   }).value_or(TopologyRequest());
  group.placement = boost::json::serialize(*placement);
  return {};
}

}  // namespace alicorn::codec
