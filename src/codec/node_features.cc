#include "codec/node_features.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace alicorn::codec {
namespace {

bool restarts_all_containers(Json pod_spec) {
  for (const std::string_view list : {"containers", "initContainers"}) {
    for (const Json container : pod_spec[list].items()) {
      for (const Json rule : container["restartPolicyRules"].items()) {
        if (rule["action"].text() == "RestartAllContainers") return true;
      }
    }
  }
  return false;
}

bool has_user_namespace_on_host_network(Json pod_spec) {
  return pod_spec["hostNetwork"].is_true() && pod_spec["hostUsers"] && !pod_spec["hostUsers"].is_true();
}

struct NodeFeature {
  std::string_view name;
  bool (*is_needed_by)(Json pod_spec);
  std::string_view undeclared_in;  // A kubelet of this version may have the feature, but cannot say so.
};

constexpr auto kNodeFeatures = std::to_array<NodeFeature>({
    {"RestartAllContainersOnContainerExits", restarts_all_containers},
    {"UserNamespacesHostNetworkSupport", has_user_namespace_on_host_network, "v1.35."},
});

}  // namespace

std::vector<std::string> declared_features_of(Json node_status) {
  const std::vector<std::string> declared = node_status["declaredFeatures"].strings();
  const std::string_view version = node_status["nodeInfo"]["kubeletVersion"].text();
  std::vector<std::string> features;
  for (const NodeFeature& feature : kNodeFeatures) {
    const bool may_have = !feature.undeclared_in.empty() && version.starts_with(feature.undeclared_in);
    if (may_have || std::ranges::count(declared, feature.name) != 0) features.emplace_back(feature.name);
  }
  return features;
}

std::vector<std::string> features_needed_by(Json pod_spec) {
  std::vector<std::string> features;
  for (const NodeFeature& feature : kNodeFeatures) {
    if (feature.is_needed_by(pod_spec)) features.emplace_back(feature.name);
  }
  return features;
}

}  // namespace alicorn::codec
