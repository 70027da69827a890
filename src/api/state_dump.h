#pragma once

#include <string_view>

#include "api/query.h"

namespace alicorn::api {

constexpr std::string_view kStateDumpPath = "/debug/fullstatedump";

// Dumps what the other routes return, all from one view.
http::Response get_state_dump(const Query& query);
http::Response redirect_to_state_dump(const http::Call& call);

}  // namespace alicorn::api
