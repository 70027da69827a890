#pragma once

#include <string_view>

#include "api/json.h"
#include "api/query.h"

namespace alicorn::api {

json::object queue_tree_json(const ClusterView& view, std::string_view partition);

http::Response get_queue_tree(const Query& query);
http::Response get_queue(const Query& query);

}  // namespace alicorn::api
