#pragma once

#include "api/engine_access.h"
#include "api/permissions/viewer.h"
#include "http/router.h"
#include "http/workers.h"

namespace alicorn::api {

// Resource-seconds by queue, namespace or user, over whole days, as JSON or CSV. Days are unpacked on `thread`.
http::Response get_metered_usage(const EngineAccess& engine, http::Workers& thread, const http::Call& call,
                                 const Viewer& viewer);

}  // namespace alicorn::api
