#pragma once

#include <cstddef>
#include <cstdint>

#include "api/json.h"
#include "model/change_plan.h"

namespace alicorn::api {

json::object change_plan_json(const ChangePlan& plan, std::size_t most_of_each_fate = SIZE_MAX);

}  // namespace alicorn::api
