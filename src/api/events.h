#pragma once

#include "api/event_log.h"
#include "api/json.h"
#include "http/router.h"

namespace alicorn::api {

http::Response get_event_batch(const EventLog& log, const http::Call& call);
http::Response get_event_stream(EventLog& log, const http::Call& call);

json::array open_streams_json(const EventLog& log);

}  // namespace alicorn::api
