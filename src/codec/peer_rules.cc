#include "codec/peer_rules.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "codec/node_filter.h"

namespace alicorn::codec {

namespace {

void add_host_ports(Json container, std::vector<HostPort>& ports) {
  for (const Json entry : container["ports"].items()) {
    HostPort port{.port = static_cast<std::int32_t>(entry["hostPort"].integer())};
    if (port.port <= 0) continue;
    if (!entry["protocol"].text().empty()) port.protocol = entry["protocol"].text();
    if (entry["hostIP"].text() != "0.0.0.0") port.address = entry["hostIP"].text();
    ports.push_back(std::move(port));
  }
}

std::vector<AffinityTerm> affinity_terms_of(Json affinity, const PodSpec& pod) {
  std::vector<AffinityTerm> terms;
  for (const Json term : affinity[kRequiredTerms].items()) terms.push_back(affinity_term_of(term, pod));
  return terms;
}

}  // namespace

// The API server has already merged matchLabelKeys and mismatchLabelKeys into the selector.
AffinityTerm affinity_term_of(Json term, const PodSpec& pod) {
  PodSelector selector{.labels = label_selector_of(term["labelSelector"]),
                       .namespaces = term["namespaces"].strings(),
                       .namespace_labels = label_selector_of(term["namespaceSelector"])};
  if (selector.namespaces.empty() && !term["namespaceSelector"]) selector.namespaces = {pod.namespace_name};
  return {.selector = std::move(selector), .topology_key = term["topologyKey"].string()};
}

SpreadConstraint spread_constraint_of(Json entry, const PodSpec& pod) {
  LabelSelector labels = label_selector_of(entry["labelSelector"]);
  // API servers merge matchLabelKeys into the selector only from 1.34 on. Merging twice is harmless.
  for (const std::string& key : entry["matchLabelKeys"].strings()) {
    if (const std::string* value = pod.labels.find(key)) labels.push_back({.key = key, .values = {*value}});
  }
  if (labels.empty()) labels = matching_nothing();  // For spreading, kube-scheduler counts no pod for {}.
  return {.selector = {.labels = std::move(labels), .namespaces = {pod.namespace_name}},
          .topology_key = entry["topologyKey"].string(),
          .max_skew = static_cast<std::int32_t>(entry["maxSkew"].integer()),
          .min_domains = static_cast<std::int32_t>(entry["minDomains"] ? entry["minDomains"].integer() : 1),
          .honours_affinity = entry["nodeAffinityPolicy"].text() != "Ignore",
          .honours_taints = entry["nodeTaintsPolicy"].text() == "Honor"};
}

LabelSelector label_selector_of(Json selector) {
  if (!selector) return matching_nothing();
  LabelSelector requirements = requirements_in(selector["matchExpressions"]);
  for (const auto [key, value] : selector["matchLabels"].fields()) {
    requirements.push_back({.key = std::string(key), .values = {value.string()}});
  }
  return requirements;
}

PeerRulesSpec peer_rules_of(Json pod_spec, const PodSpec& pod) {
  const Json affinity = pod_spec["affinity"];
  PeerRulesSpec rules{.affinity = affinity_terms_of(affinity["podAffinity"], pod),
                      .anti_affinity = affinity_terms_of(affinity["podAntiAffinity"], pod)};
  for (const Json container : pod_spec["containers"].items()) add_host_ports(container, rules.host_ports);
  for (const Json container : pod_spec["initContainers"].items()) {
    if (container["restartPolicy"].text() == "Always") add_host_ports(container, rules.host_ports);
  }
  if (!pod.ours) return rules;

  for (const Json entry : pod_spec["topologySpreadConstraints"].items()) {
    if (!is_soft_spread(entry)) rules.spread.push_back(spread_constraint_of(entry, pod));
  }
  return rules;
}

}  // namespace alicorn::codec
