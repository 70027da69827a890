#include <algorithm>

#include "base/check.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"
#include "workload/decode.h"

namespace alicorn::fuzz {
namespace {

// Decoding looks at no `kind`, so one input serves as every kind of object but a pod.
NodeSpec decode_as_every_kind(const simdjson::dom::element& object) {
  const NamespaceSpec name_space = workload::decode_namespace(object);
  check(std::ranges::all_of(name_space.warnings, is_message), "a warning has a message");
  for (const Source source : kSources) {
    if (!is_storage(source)) continue;
    workload::decode_storage(source, object);
    workload::decode_deleted_storage(source, object);
  }
  workload::decode_spark_job(object);
  workload::decode_priority_class(object);
  workload::decode_disruption_budget(object);
  workload::decode_config_map(object);
  workload::decode_yunikorn_scheduler(object, "yunikorn");

  NodeSpec node = workload::decode_node(object);
  check(workload::decode_deleted_node(object).name == node.name, "a node goes under the name by which it came");
  return node;
}

}  // namespace

bool feed_cluster_object(std::string_view input) {
  const auto node = decode_json(input, decode_as_every_kind);
  if (node) check(none_below(0, node->capacity), "no capacity is negative");
  return node.has_value();
}

}  // namespace alicorn::fuzz
