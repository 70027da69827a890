#pragma once

#include "api/json.h"
#include "config/review/review.h"

namespace alicorn::api {

// Adds valid, errors and warnings.
json::object review_json(const Review& review, Fields fields = {});

}  // namespace alicorn::api
