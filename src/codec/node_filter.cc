#include "codec/node_filter.h"

#include <optional>
#include <utility>

#include "codec/node_features.h"

namespace alicorn::codec {
namespace {

Operator operator_named(std::string_view name) {
  if (name == "In") return Operator::In;
  if (name == "NotIn") return Operator::NotIn;
  if (name == "Exists") return Operator::Exists;
  if (name == "DoesNotExist") return Operator::DoesNotExist;
  if (name == "Gt") return Operator::Gt;
  if (name == "Lt") return Operator::Lt;
  return Operator::Unknown;
}

std::optional<TaintEffect> hard_effect_named(std::string_view name) {
  if (name == "NoSchedule") return TaintEffect::NoSchedule;
  if (name == "NoExecute") return TaintEffect::NoExecute;
  return std::nullopt;
}

Json required_node_affinity(Json pod_spec) { return pod_spec["affinity"]["nodeAffinity"][kRequiredTerms]; }

// Returns nullopt if the toleration cannot match any NoSchedule or NoExecute taint.
std::optional<Toleration> toleration_of(Json entry) {
  const std::string_view effect = entry["effect"].text();
  Toleration toleration{.key = entry["key"].string(), .effect = hard_effect_named(effect)};
  if (!effect.empty() && !toleration.effect) return std::nullopt;

  const std::string_view op = entry["operator"].text();
  if (op == "Exists") return toleration;
  if (!op.empty() && op != "Equal") return std::nullopt;
  toleration.value = entry["value"].string();
  return toleration;
}

}  // namespace

std::vector<Requirement> requirements_in(Json list) {
  std::vector<Requirement> requirements;
  for (const Json entry : list.items()) {
    requirements.push_back({.key = entry["key"].string(),
                            .op = operator_named(entry["operator"].text()),
                            .values = entry["values"].strings()});
  }
  return requirements;
}

std::optional<std::vector<NodeSelectorTerm>> terms_of(Json node_selector) {
  if (!node_selector) return std::nullopt;
  std::vector<NodeSelectorTerm> terms;
  for (const Json term : node_selector["nodeSelectorTerms"].items()) {
    terms.push_back(
        {.labels = requirements_in(term["matchExpressions"]), .fields = requirements_in(term["matchFields"])});
  }
  return terms;
}

NodeFilterSpec node_filter_of(Json pod_spec) {
  NodeFilterSpec filter{.selector = pod_spec["nodeSelector"].string_map(),
                        .affinity = terms_of(required_node_affinity(pod_spec)),
                        .features = features_needed_by(pod_spec)};
  for (const Json entry : pod_spec["tolerations"].items()) {
    if (auto toleration = toleration_of(entry)) filter.tolerations.push_back(*std::move(toleration));
  }
  return filter;
}

std::string_view pinned_node(Json pod_spec) {
  std::string_view node;
  for (const Json term : required_node_affinity(pod_spec)["nodeSelectorTerms"].items()) {
    for (const Json field : term["matchFields"].items()) {
      const Json::Items values = field["values"].items();
      if (field["key"].text() == "metadata.name" && field["operator"].text() == "In" && !values.empty()) {
        node = (*values.begin()).text();
      }
    }
  }
  return node;
}

std::vector<Taint> taints_of(Json node_spec) {
  std::vector<Taint> taints;
  for (const Json taint : node_spec["taints"].items()) {
    if (const auto effect = hard_effect_named(taint["effect"].text())) {
      taints.push_back({.key = taint["key"].string(), .value = taint["value"].string(), .effect = *effect});
    }
  }
  return taints;
}

}  // namespace alicorn::codec
