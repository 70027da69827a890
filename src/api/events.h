#pragma once

#include "api/event_log.h"
#include "api/json.h"
#include "api/permissions/viewer.h"
#include "http/router.h"

namespace alicorn::api {

http::Response get_event_batch(const EventLog& log, const http::Call& call);
http::Response get_event_stream(EventLog& log, const http::Call& call);
// Returns the latest records that the viewer may see, or all that they may see from an ID on.
http::Response get_visible_events(const EventLog& log, const http::Call& call, const Viewer& viewer);

json::array open_streams_json(const EventLog& log);

}  // namespace alicorn::api
