#include "webhook/review/cluster_state.h"

namespace alicorn::webhook {

bool ClusterState::processes(std::string_view namespace_name) const {
  return named_or(namespaces, namespace_name).processed.value_or(settings.processed.passes(namespace_name));
}

bool ClusterState::labels(std::string_view namespace_name) const {
  return named_or(namespaces, namespace_name).labelled.value_or(settings.labelled.passes(namespace_name));
}

bool ClusterState::allows_preemption(std::string_view priority_class) const {
  return named_or(class_allows_preemption, priority_class, true);
}

ConfigMapData ClusterState::config_map(std::string_view name) const { return named_or(config_maps, name); }

}  // namespace alicorn::webhook
