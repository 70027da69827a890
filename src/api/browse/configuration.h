#pragma once

#include "api/browse/browse_request.h"
#include "http/workers.h"

namespace alicorn::api::browse {

json::object show_configuration(BrowseRequest& request);

// Both routes take the queue file from the request's body.
http::Response review_configuration(const http::Call& call);
http::Response preview_configuration(const Sources& sources, http::Workers& file_reader, const http::Call& call);

}  // namespace alicorn::api::browse
