#pragma once

#include "api/event_log.h"
#include "api/metrics.h"
#include "api/view_source.h"
#include "http/router.h"

namespace alicorn::api {

// YuniKorn's REST API, under /ws/v1/ and /debug/.
http::Router routes(const ViewSource& views);
http::Route events_route(const EventLog& log);
http::Route metrics_route(const Metrics& metrics);

}  // namespace alicorn::api
