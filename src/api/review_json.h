#pragma once

#include "api/json.h"
#include "config/review/review.h"

namespace alicorn::api {

// Adds the fields valid, errors and warnings to `fields`.
json::object review_json(const Review& review, Fields fields = {});

}  // namespace alicorn::api
