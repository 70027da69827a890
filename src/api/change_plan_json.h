#pragma once

#include "api/json.h"
#include "model/change_plan.h"

namespace alicorn::api {

json::object change_plan_json(const ChangePlan& plan);

}  // namespace alicorn::api
