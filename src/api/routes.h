#pragma once

#include <memory>

#include "api/engine_access.h"
#include "api/event_log.h"
#include "api/history.h"
#include "api/metrics.h"
#include "api/permissions/guarded_router.h"
#include "api/reply_threads.h"

namespace alicorn::api {

// YuniKorn's REST API, under /ws/v1/ and /debug/, and our own under /api/v1/. The events, the history and the
// metrics must outlive the router and its replies.
GuardedRouter routes(const EngineAccess& engine, EventLog& events, const History& history, const Metrics& metrics,
                     const std::shared_ptr<ReplyThreads>& threads = std::make_shared<ReplyThreads>());

}  // namespace alicorn::api
