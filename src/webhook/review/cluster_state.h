#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "config/admission_settings.h"
#include "config/configuration.h"

namespace alicorn::webhook {

template <typename Value>
using ByName = std::map<std::string, Value, std::less<>>;

template <typename Value>
Value named_or(const ByName<Value>& values, std::string_view name, const Value& fallback = {}) {
  const auto found = values.find(name);
  return found == values.end() ? fallback : found->second;
}

// What a namespace's annotations say. They override the namespace lists in the settings.
struct NamespaceChoices {
  std::optional<bool> processed;
  std::optional<bool> labelled;

  bool operator==(const NamespaceChoices&) const = default;
};

// All that a review knows beyond the write itself.
struct ClusterState {
  std::string own_namespace;
  AdmissionSettings settings;
  ByName<NamespaceChoices> namespaces;  // Only the namespaces that have such annotations.
  ByName<bool> class_allows_preemption;
  ByName<ConfigMapData> config_maps;  // The scheduler's two ConfigMaps, if they exist.

  // Whether the namespace's pods are handed to the scheduler.
  bool processes(std::string_view namespace_name) const;
  // Whether the pods of a processed namespace get an application ID.
  bool labels(std::string_view namespace_name) const;
  bool allows_preemption(std::string_view priority_class) const;
  ConfigMapData config_map(std::string_view name) const;
};

}  // namespace alicorn::webhook
