#pragma once

#include "api/json_stream.h"
#include "api/query.h"

namespace alicorn::api {

// Lists the live, the finished and the rejected applications.
ListField all_applications(const ViewPtr& view);

http::Response get_applications(const Query& query);
http::Response get_application(const Query& query);
http::Response get_queue_applications(const Query& query);
http::Response get_queue_application(const Query& query);

}  // namespace alicorn::api
