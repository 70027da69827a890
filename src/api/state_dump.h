#pragma once

#include <string_view>

#include "api/query.h"

namespace alicorn::api {

constexpr std::string_view kStateDumpPath = "/debug/fullstatedump";

// What the other routes say, all of one moment.
http::Response get_state_dump(const Query& query);
http::Response redirect_to_state_dump(const http::Call& call);

}  // namespace alicorn::api
