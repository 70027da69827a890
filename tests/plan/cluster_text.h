#pragma once

#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <boost/json/string.hpp>
#include <string>
#include <string_view>

// Pieces of a snapshot, each one YAML document.
namespace alicorn::plan {

inline std::string queue_file(std::string_view children, std::string_view partition = "",
                              std::string_view root = "submitacl: '*'") {
  return fmt::format("partitions: [{{name: default, queues: [{{name: root, queues: [{}], {}}}], {}}}]", children, root,
                     partition);
}

// The queue `a`, with a maximum.
inline std::string capped(int cores, std::string_view more = "") {
  return fmt::format("{{name: a, resources: {{max: {{vcore: {}}}}}, {}}}", cores, more);
}

inline std::string config_map_text(std::string_view file, std::string_view namespace_name = "yunikorn") {
  return fmt::format(
      "---\n{{kind: ConfigMap, metadata: {{name: yunikorn-configs, namespace: {}}}, data: {{queues.yaml: {}}}}}\n",
      namespace_name, boost::json::serialize(boost::json::string(file)));
}

inline std::string node_text(std::string_view name, int cores) {
  return fmt::format("---\n{{kind: Node, metadata: {{name: {}}}, status: {{allocatable: {{cpu: {}, pods: 110}}}}}}\n",
                     name, cores);
}

inline std::string namespace_text(std::string_view name = "team") {
  return fmt::format("---\n{{kind: Namespace, metadata: {{name: {}}}}}\n", name);
}

// Pods of one core each, named after their application.
struct Pods {
  std::string application;
  std::string queue;
  int count = 1;
  std::string node;
  std::string annotations;
  std::string metadata;
  std::string spec;
  std::string namespace_name = "team";

  std::string text() const {
    std::string all;
    for (int i = 0; i < count; ++i) {
      all += fmt::format(R"(---
kind: Pod
metadata: {{name: {0}-{1}, namespace: {7}, creationTimestamp: "2026-03-01T09:00:00Z", annotations: {{{4}}},
  labels: {{applicationId: {0}, queue: "{2}"}}, {5}}}
spec: {{schedulerName: yunikorn, nodeName: "{3}", containers: [{{resources: {{requests: {{cpu: 1}}}}}}], {6}}}
)",
                         application, i, queue, node, annotations, metadata, spec, namespace_name);
    }
    return all;
  }
};

}  // namespace alicorn::plan
