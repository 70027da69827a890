#pragma once

#include "api/event_log.h"
#include "api/json.h"
#include "api/permissions/viewer.h"
#include "http/router.h"

namespace alicorn::api {

http::Response get_event_batch(const EventLog& log, const http::Call& call);
http::Response get_event_stream(EventLog& log, const http::Call& call);
// Of the records that the viewer may see and that the filters match, returns the latest, or all from an ID on.
http::Response get_visible_events(const EventLog& log, const http::Call& call, const Viewer& viewer);

json::array open_streams_json(const EventLog& log);

}  // namespace alicorn::api
