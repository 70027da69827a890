#pragma once

#include "api/browse/browse_request.h"

namespace alicorn::api::browse {

// Running jobs, holds and planned starts, by node or by domain.
json::object show_timeline(BrowseRequest& request);

}  // namespace alicorn::api::browse
