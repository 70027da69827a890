#pragma once

#include "api/json_stream.h"
#include "api/query.h"

namespace alicorn::api {

JsonStream nodes_stream(const ViewPtr& view);

http::Response get_nodes(const Query& query);
http::Response get_node(const Query& query);
http::Response get_node_utilizations(const Query& query);

}  // namespace alicorn::api
