#pragma once

#include "api/event_log.h"
#include "http/router.h"

namespace alicorn::api {

http::Response get_event_batch(const EventLog& log, const http::Call& call);

}  // namespace alicorn::api
