#pragma once

#include <string_view>

#include "http/message.h"

namespace alicorn::api {

// In YuniKorn's form. It is apart from json_stream.h, which defines it, so that its callers need no JSON library.
http::Response error_response(http::Status status, std::string_view message);

}  // namespace alicorn::api
