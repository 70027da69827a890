#pragma once

#include "api/history.h"
#include "api/json.h"

namespace alicorn::api {

json::array application_history_json(const History& history);
json::array container_history_json(const History& history);

}  // namespace alicorn::api
