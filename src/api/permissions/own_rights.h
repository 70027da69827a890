#pragma once

#include "api/permissions/viewer.h"
#include "http/router.h"

// The routes that tell callers what they may do.
namespace alicorn::api {

http::Response get_viewer(const http::Call& call, const Viewer& viewer);
http::Response get_route_table(const http::Call& call, const Viewer& viewer);

}  // namespace alicorn::api
