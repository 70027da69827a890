#include "codec/node_filter.h"

#include <functional>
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

std::optional<TaintEffect> effect_named(std::string_view name) {
  if (name == "NoSchedule") return TaintEffect::NoSchedule;
  if (name == "NoExecute") return TaintEffect::NoExecute;
  if (name == "PreferNoSchedule") return TaintEffect::PreferNoSchedule;
  return std::nullopt;
}

Json required_node_affinity(Json pod_spec) { return pod_spec["affinity"]["nodeAffinity"][kRequiredTerms]; }

// Returns nullopt if the toleration cannot match any taint that we know.
std::optional<Toleration> toleration_of(Json entry) {
  const std::string_view effect = entry["effect"].text();
  Toleration toleration{.key = entry["key"].string(), .effect = effect_named(effect)};
  if (!effect.empty() && !toleration.effect) return std::nullopt;

  const std::string_view op = entry["operator"].text();
  if (op == "Exists") return toleration;
  if (!op.empty() && op != "Equal") return std::nullopt;
  toleration.value = entry["value"].string();
  return toleration;
}

std::vector<Taint> all_taints_of(Json holder) {
  std::vector<Taint> taints;
  for (const Json taint : holder["taints"].items()) {
    if (const auto effect = effect_named(taint["effect"].text())) {
      taints.push_back({.key = taint["key"].string(), .value = taint["value"].string(), .effect = *effect});
    }
  }
  return taints;
}

bool is_soft_taint(const Taint& taint) { return taint.effect == TaintEffect::PreferNoSchedule; }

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

NodeSelectorTerm term_of(Json term) {
  return {.labels = requirements_in(term["matchExpressions"]), .fields = requirements_in(term["matchFields"])};
}

std::optional<std::vector<NodeSelectorTerm>> terms_of(Json node_selector) {
  if (!node_selector) return std::nullopt;
  std::vector<NodeSelectorTerm> terms;
  for (const Json term : node_selector["nodeSelectorTerms"].items()) terms.push_back(term_of(term));
  return terms;
}

NodeFilterSpec node_filter_of(Json pod_spec) {
  return {.selector = pod_spec["nodeSelector"].string_map(),
          .affinity = terms_of(required_node_affinity(pod_spec)),
          .tolerations = tolerations_in(pod_spec["tolerations"]),
          .features = features_needed_by(pod_spec)};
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

std::vector<Toleration> tolerations_in(Json list) {
  std::vector<Toleration> tolerations;
  for (const Json entry : list.items()) {
    if (auto toleration = toleration_of(entry)) tolerations.push_back(*std::move(toleration));
  }
  return tolerations;
}

std::vector<Taint> taints_of(Json holder) {
  std::vector<Taint> taints = all_taints_of(holder);
  std::erase_if(taints, is_soft_taint);
  return taints;
}

std::vector<Taint> soft_taints_of(Json node_spec) {
  std::vector<Taint> taints = all_taints_of(node_spec);
  std::erase_if(taints, std::not_fn(is_soft_taint));
  return taints;
}

}  // namespace alicorn::codec
