#include <algorithm>
#include <utility>
#include <vector>

#include "codec/decode.h"
#include "codec/node_features.h"
#include "codec/node_filter.h"
#include "codec/resources.h"
#include "json/json.h"
#include "model/devices.h"

namespace alicorn::codec {
namespace {

ResourceMap amounts_in(Json quantities) {
  std::vector<ResourceMap::value_type> amounts;
  for (const auto [resource, quantity] : quantities.fields()) {
    amounts.emplace_back(resource_name(resource), std::max<Amount>(amount_of(resource, quantity).value_or(0), 0));
  }
  return sorted_map(std::move(amounts));
}

// The kubelet keeps an unhealthy device in the capacity. What it withholds of other resources is for the system.
ResourceMap unhealthy_of(Json status) {
  ResourceMap allocatable = amounts_in(status["allocatable"]);
  ResourceMap unhealthy;
  for (const auto& [resource, capacity] : amounts_in(status["capacity"])) {
    if (is_extended_resource(resource) && capacity > allocatable[resource])
      unhealthy[resource] = capacity - allocatable[resource];
  }
  return unhealthy;
}

bool is_not_ready(Json status) {
  for (const Json condition : status["conditions"].items()) {
    if (condition["type"].string() == "Ready") return condition["status"].string() != "True";
  }
  return false;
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
          .capacity = amounts_in(object["status"]["allocatable"]),
          .declared_features = declared_features_of(object["status"]),
          .not_ready = is_not_ready(object["status"]),
          .unhealthy = unhealthy_of(object["status"])};
}

NodeGone decode_deleted_node(const simdjson::dom::element& node) {
  return {.name = Json(node)["metadata"]["name"].string()};
}

}  // namespace alicorn::codec
