#pragma once

#include "api/engine_access.h"
#include "http/router.h"

namespace alicorn::api {

http::Response get_pod_explanation(const EngineAccess& engine, const http::Call& call);
http::Response get_application_explanation(const EngineAccess& engine, const http::Call& call);

}  // namespace alicorn::api
