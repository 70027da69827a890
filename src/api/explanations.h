#pragma once

#include "api/engine_access.h"
#include "api/permissions/viewer.h"
#include "http/router.h"

namespace alicorn::api {

http::Response get_pod_explanation(const EngineAccess& engine, const http::Call& call, const Viewer& viewer);
http::Response get_application_explanation(const EngineAccess& engine, const http::Call& call, const Viewer& viewer);

}  // namespace alicorn::api
