#include "daemon/rest_server.h"

#include <fmt/core.h>

#include <functional>
#include <optional>
#include <system_error>
#include <utility>

#include "api/browse/routes.h"
#include "api/error_response.h"
#include "api/routes.h"
#include "daemon/failover/forward.h"
#include "daemon/failover/probes.h"
#include "daemon/host_name.h"
#include "daemon/previewer.h"
#include "http/text.h"
#include "web/pages.h"

namespace alicorn {
namespace {

std::string_view fix_for(std::error_code error) {
  if (error == std::errc::address_in_use) return "Stop the program that has the port, or choose another with --listen.";
  if (error == std::errc::permission_denied) return "Choose a port above 1023 with --listen.";
  return "Give --listen an address of this machine, such as 127.0.0.1:9080, or :9080 for all interfaces.";
}

std::string_view path_of(const http::Request& request) {
  return std::string_view(request.target).substr(0, request.target.find('?'));
}

std::optional<http::Response> answer_at_once(const failover::NoticeBoard& board, const http::Request& request) {
  if (path_of(request) == "/healthz") return failover::liveness(board.liveness());
  const failover::Duty duty = board.read();
  if (path_of(request) == "/readyz") return failover::readiness(duty);
  // Two standbys that take each other for the leader must not wait for each other's handlers.
  if (!duty.leader_address.empty() && !request.header(failover::kForwardedHeader).empty()) {
    return http::text_response(http::Status::Unavailable, "The leader has just changed. Try again shortly.");
  }
  return std::nullopt;
}

bool is_preview(const http::Request& request) { return http::has_path(request.target, api::browse::kPreviewPath); }

// Only the routes that read a queue file take a POST.
bool posts_a_file(const http::Request& request) { return request.method == "POST"; }

http::Response answer_for_leader(const http::Router& routes, const std::shared_ptr<const failover::NoticeBoard>& board,
                                 const http::Request& request) {
  const std::string address = board->read().leader_address;
  const auto leader = http::parse_listen_address(address);
  if (!leader || path_of(request) == "/ws/v1/metrics") return routes(request);
  return failover::forward(request, *leader, [board, address] { return board->read().leader_address == address; });
}

api::browse::Sources browse_sources(EngineLoop& loop, const std::shared_ptr<const failover::NoticeBoard>& board) {
  return {.view = std::bind_front(&EngineLoop::recent_view, &loop),
          .replica = [board] { return api::browse::Replica{own_host_name(), board->read().role, board->refusal()}; },
          .plan = std::bind_front(&Previewer::plan, std::make_shared<Previewer>(loop)),
          .events = &loop.events(),
          .history = &loop.history()};
}

}  // namespace

std::expected<std::unique_ptr<http::Server>, std::string> start_rest_server(
    std::string_view listen, EngineLoop& loop, std::shared_ptr<failover::NoticeBoard> board) {
  const auto address = http::parse_listen_address(listen);
  if (!address) {
    return std::unexpected(fmt::format(
        "--listen \"{}\" is not ADDR:PORT. {} Write 127.0.0.1:9080, [::1]:9080, or :9080 for all interfaces.", listen,
        address.error()));
  }
  board->liveness().watch("engine", [&loop] { return loop.busy_for(); });
  const api::EngineAccess engine = {.view = std::bind_front(&EngineLoop::view, &loop),
                                    .explain_pod = std::bind_front(&EngineLoop::explain_pod, &loop),
                                    .explain_application = std::bind_front(&EngineLoop::explain_application, &loop),
                                    .audit = std::bind_front(&EngineLoop::audit, &loop)};
  const auto at_once = [board](const http::Request& request) { return answer_at_once(*board, request); };
  const auto threads = std::make_shared<api::ReplyThreads>();
  http::Router routes = api::routes(engine, loop.events(), loop.history(), loop.metrics(), threads);
  api::browse::add_routes(browse_sources(loop, board), threads, routes);
  web::add_pages(routes);
  auto server = http::Server::start(*address, std::bind_front(answer_for_leader, std::move(routes), std::move(board)),
                                    {.at_once = at_once,
                                     .serial = {is_preview, posts_a_file},
                                     .no_room = api::error_response,
                                     .origin_header = failover::kForwardedHeader});
  if (!server) {
    return std::unexpected(
        fmt::format("Cannot listen on {}: {}. {}", listen, server.error().message(), fix_for(server.error())));
  }
  return std::move(*server);
}

}  // namespace alicorn
