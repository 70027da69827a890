#pragma once

#include <expected>
#include <memory>
#include <string>
#include <string_view>

#include "daemon/engine_loop.h"
#include "daemon/failover/notice_board.h"
#include "http/server.h"

namespace alicorn {

// Serves the web UI, the REST API and the probes until the server is destroyed, which must be before the loop is.
// `listen` is the value of --listen: "127.0.0.1:9080", "[::1]:9080", or ":9080" for all interfaces. An error names the
// cause and the fix. Until the engine has a configuration, routes that need one answer 503. While the board names a
// leader, all but the metrics and the probes are forwarded there. From now on the board's liveness covers the loop.
std::expected<std::unique_ptr<http::Server>, std::string> start_rest_server(
    std::string_view listen, EngineLoop& loop,
    std::shared_ptr<failover::NoticeBoard> board = std::make_shared<failover::NoticeBoard>());

}  // namespace alicorn
