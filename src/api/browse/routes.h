#pragma once

#include "api/browse/sources.h"
#include "http/router.h"

namespace alicorn::api::browse {

// The routes under /api/v1/ that search, page and sum up on the server, for the web UI.
void add_routes(const Sources& sources, http::Router& router);

}  // namespace alicorn::api::browse
