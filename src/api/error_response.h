#pragma once

#include <string_view>

#include "http/message.h"

namespace alicorn::api {

// Makes an error reply in YuniKorn's format. It is declared here and not in json_stream.h, so that its callers need no
// JSON library.
http::Response error_response(http::Status status, std::string_view message);

}  // namespace alicorn::api
