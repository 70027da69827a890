#pragma once

#include "api/query.h"

namespace alicorn::api {

http::Response get_queue_tree(const Query& query);
http::Response get_queue(const Query& query);

}  // namespace alicorn::api
