#pragma once

#include "api/query.h"

namespace alicorn::api {

http::Response get_clusters(const Query& query);
http::Response get_partitions(const Query& query);
http::Response get_placement_rules(const Query& query);

}  // namespace alicorn::api
