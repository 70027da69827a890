#include <algorithm>
#include <utility>
#include <vector>

#include "codec/decode.h"
#include "codec/node_features.h"
#include "codec/node_filter.h"
#include "codec/resources.h"
#include "json/json.h"

namespace alicorn::codec {
namespace {

ResourceMap capacity_of(Json allocatable) {
  std::vector<ResourceMap::value_type> amounts;
  for (const auto [resource, quantity] : allocatable.fields()) {
    amounts.emplace_back(resource_name(resource), std::max<Amount>(amount_of(resource, quantity).value_or(0), 0));
  }
  return sorted_map(std::move(amounts));
}

}  // namespace

NodeSpec decode_node(const simdjson::dom::element& node) {
  const Json object(node);
  return {.name = object["metadata"]["name"].string(),
          .uid = object["metadata"]["uid"].string(),
          .labels = object["metadata"]["labels"].string_map(),
          .taints = taints_of(object["spec"]),
          .soft_taints = soft_taints_of(object["spec"]),
          .cordoned = object["spec"]["unschedulable"].is_true(),
          .capacity = capacity_of(object["status"]["allocatable"]),
          .declared_features = declared_features_of(object["status"])};
}

NodeGone decode_deleted_node(const simdjson::dom::element& node) {
  return {.name = Json(node)["metadata"]["name"].string()};
}

}  // namespace alicorn::codec
