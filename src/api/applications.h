#pragma once

#include "api/json_stream.h"
#include "api/query.h"

namespace alicorn::api {

// The live, the finished and the rejected ones.
ListField all_applications(const ViewPtr& view);

http::Response get_applications(const Query& query);
http::Response get_application(const Query& query);
http::Response get_queue_applications(const Query& query);
http::Response get_queue_application(const Query& query);

}  // namespace alicorn::api
