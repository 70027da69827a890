#pragma once

#include "api/query.h"

namespace alicorn::api {

http::Response get_config(const Query& query);
http::Response validate_config(const http::Call& call);

}  // namespace alicorn::api
