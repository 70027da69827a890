#pragma once

#include <memory>
#include <string_view>

#include "api/browse/sources.h"
#include "api/permissions/guarded_router.h"
#include "api/reply_threads.h"

namespace alicorn::api::browse {

constexpr std::string_view kPreviewPath = "/api/v1/configuration/preview";

// The routes under /api/v1/ that search, page and sum up on the server, for the web UI.
void add_routes(const Sources& sources, const std::shared_ptr<ReplyThreads>& threads, GuardedRouter& router);

}  // namespace alicorn::api::browse
