#include "codec/task_group_fields.h"

#include <fmt/core.h>

#include <array>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <cstdint>
#include <string_view>
#include <utility>

#include "codec/text.h"

// A task group's keys may be in any case, at any depth, but the API server drops keys in the wrong case. So what goes
// into a placeholder is copied field by field.
namespace alicorn::codec {
namespace {

enum class Shape : std::uint8_t {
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
  Shape of;
  std::string_view key;
  Shape shape = Shape::Text;
  bool list = false;
};

constexpr bool kListOfThem = true;

constexpr auto kKnownFields = std::to_array<KnownField>({
    {Shape::Placement, "nodeSelector", Shape::TextMap},
    {Shape::Placement, "tolerations", Shape::Toleration, kListOfThem},
    {Shape::Placement, "affinity", Shape::Affinity},
    {Shape::Placement, "topologySpreadConstraints", Shape::Spread, kListOfThem},
    {Shape::Toleration, "key"},
    {Shape::Toleration, "operator"},
    {Shape::Toleration, "value"},
    {Shape::Toleration, "effect"},
    {Shape::Toleration, "tolerationSeconds", Shape::Integer},
    {Shape::Spread, "maxSkew", Shape::Integer},
    {Shape::Spread, "topologyKey"},
    {Shape::Spread, "whenUnsatisfiable"},
    {Shape::Spread, "labelSelector", Shape::Selector},
    {Shape::Spread, "minDomains", Shape::Integer},
    {Shape::Spread, "nodeAffinityPolicy"},
    {Shape::Spread, "nodeTaintsPolicy"},
    {Shape::Spread, "matchLabelKeys", Shape::Text, kListOfThem},
    {Shape::Affinity, "nodeAffinity", Shape::NodeAffinity},
    {Shape::Affinity, "podAffinity", Shape::PodAffinity},
    {Shape::Affinity, "podAntiAffinity", Shape::PodAffinity},
    {Shape::NodeAffinity, "requiredDuringSchedulingIgnoredDuringExecution", Shape::NodeTerms},
    {Shape::NodeAffinity, "preferredDuringSchedulingIgnoredDuringExecution", Shape::WeightedNodeTerm, kListOfThem},
    {Shape::NodeTerms, "nodeSelectorTerms", Shape::NodeTerm, kListOfThem},
    {Shape::WeightedNodeTerm, "weight", Shape::Integer},
    {Shape::WeightedNodeTerm, "preference", Shape::NodeTerm},
    {Shape::NodeTerm, "matchExpressions", Shape::Expression, kListOfThem},
    {Shape::NodeTerm, "matchFields", Shape::Expression, kListOfThem},
    {Shape::PodAffinity, "requiredDuringSchedulingIgnoredDuringExecution", Shape::PodTerm, kListOfThem},
    {Shape::PodAffinity, "preferredDuringSchedulingIgnoredDuringExecution", Shape::WeightedPodTerm, kListOfThem},
    {Shape::WeightedPodTerm, "weight", Shape::Integer},
    {Shape::WeightedPodTerm, "podAffinityTerm", Shape::PodTerm},
    {Shape::PodTerm, "labelSelector", Shape::Selector},
    {Shape::PodTerm, "namespaces", Shape::Text, kListOfThem},
    {Shape::PodTerm, "topologyKey"},
    {Shape::PodTerm, "namespaceSelector", Shape::Selector},
    {Shape::PodTerm, "matchLabelKeys", Shape::Text, kListOfThem},
    {Shape::PodTerm, "mismatchLabelKeys", Shape::Text, kListOfThem},
    {Shape::Selector, "matchLabels", Shape::TextMap},
    {Shape::Selector, "matchExpressions", Shape::Expression, kListOfThem},
    {Shape::Expression, "key"},
    {Shape::Expression, "operator"},
    {Shape::Expression, "values", Shape::Text, kListOfThem},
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

Copy copy_as(Shape shape, Json value);

Copy copy_text_map(Json map) {
  const auto entries = checked_text_map(map);
  if (!entries) return std::unexpected(entries.error());
  boost::json::object copy;
  for (const auto& [key, value] : *entries) copy[key] = value;
  return copy;
}

Copy copy_list(Shape shape, Json list) {
  if (!list.is_array()) return std::unexpected(" is not an array. Write it in square brackets");
  boost::json::array items;
  for (const Json item : list.items()) {
    Copy copy = copy_as(shape, item);
    if (!copy) return std::unexpected(fmt::format("[{}]{}", items.size(), copy.error()));
    items.push_back(*std::move(copy));
  }
  return items;
}

Copy copy_known_fields(Shape shape, Json object) {
  if (!object.is_object()) return std::unexpected(std::string(kNotObject));
  boost::json::object fields;
  for (const KnownField& field : kKnownFields) {
    const Json value = field.of == shape ? object.in_any_case(field.key) : Json();
    if (!value) continue;
    Copy copy = field.list ? copy_list(field.shape, value) : copy_as(field.shape, value);
    if (!copy)
      return std::unexpected(fmt::format("{}{}{}", shape == Shape::Placement ? "" : ".", field.key, copy.error()));
    fields[field.key] = *std::move(copy);
  }
  return fields;
}

Copy copy_as(Shape shape, Json value) {
  switch (shape) {
    case Shape::Text:
      if (!value.is_text()) return std::unexpected(std::string(kNotText));
      return boost::json::value(value.text());
    case Shape::Integer:
      if (!value.is_integer()) return std::unexpected(" is not a whole number. Write one such as 1, without quotes");
      return boost::json::value(value.integer());
    case Shape::TextMap: return copy_text_map(value);
    default: return copy_known_fields(shape, value);
  }
}

}  // namespace

std::expected<void, std::string> read_placeholder_fields(Json entry, TaskGroupSpec& group) {
  auto labels = checked_text_map(entry.in_any_case("labels"));
  if (!labels) return std::unexpected("labels" + labels.error());
  auto annotations = checked_text_map(entry.in_any_case("annotations"));
  if (!annotations) return std::unexpected("annotations" + annotations.error());
  const Copy placement = copy_known_fields(Shape::Placement, entry);
  if (!placement) return std::unexpected(placement.error());
  group.labels = *std::move(labels);
  group.annotations = *std::move(annotations);
  group.placement = boost::json::serialize(*placement);
  return {};
}

}  // namespace alicorn::codec
