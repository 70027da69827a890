#pragma once

#include "api/json.h"
#include "api/query.h"

namespace alicorn::api {

json::array clusters_json(const ClusterView& view);
json::array partitions_json(const ViewPtr& live);
json::array placement_rules_json(const PartitionConfig& partition);

http::Response get_clusters(const Query& query);
http::Response get_partitions(const Query& query);
http::Response get_placement_rules(const Query& query);

}  // namespace alicorn::api
