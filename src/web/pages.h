#pragma once

#include "http/router.h"

namespace alicorn::web {

// Serves the web UI's files, which are part of the binary.
void add_pages(http::Router& router);

}  // namespace alicorn::web
