#pragma once

#include "api/query.h"

namespace alicorn::api {

// Resource-seconds by queue or by user.
http::Response get_metered_usage(const Query& query);

}  // namespace alicorn::api
