#pragma once

#include "api/query.h"

namespace alicorn::api {

http::Response get_applications(const Query& query);
http::Response get_application(const Query& query);
http::Response get_queue_applications(const Query& query);
http::Response get_queue_application(const Query& query);

}  // namespace alicorn::api
