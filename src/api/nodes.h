#pragma once

#include "api/query.h"

namespace alicorn::api {

http::Response get_nodes(const Query& query);
http::Response get_node(const Query& query);
http::Response get_node_utilizations(const Query& query);

}  // namespace alicorn::api
