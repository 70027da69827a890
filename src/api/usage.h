#pragma once

#include "api/query.h"

namespace alicorn::api {

http::Response get_users(const Query& query);
http::Response get_user(const Query& query);
http::Response get_groups(const Query& query);
http::Response get_group(const Query& query);

}  // namespace alicorn::api
