#pragma once

#include <string_view>

#include "http/message.h"

namespace alicorn::http {

bool accepts_gzip(std::string_view accept_encoding);

// Compresses a response as it streams, unless all of it would fit in one packet anyway, or it is encoded already.
void compress(Response& response);

}  // namespace alicorn::http
