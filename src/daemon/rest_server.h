#pragma once

#include <expected>
#include <memory>
#include <string>
#include <string_view>

#include "daemon/engine_loop.h"
#include "http/server.h"

namespace alicorn {

// Serves the REST API from the loop's views until the server is destroyed, which must be before the loop is. `listen`
// is the value of --listen: "127.0.0.1:9080", "[::1]:9080", or ":9080" for all interfaces. An error names the cause
// and the fix. Until the engine has a configuration, routes that need one answer 503.
std::expected<std::unique_ptr<http::Server>, std::string> start_rest_server(std::string_view listen, EngineLoop& loop);

}  // namespace alicorn
