#pragma once

#include "api/event_log.h"
#include "api/json.h"

namespace alicorn::api {

// A record as people read it: the schema Event of openapi.yaml.
json::object event_json(RecordId id, const Record& record);

}  // namespace alicorn::api
