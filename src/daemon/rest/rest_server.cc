#include "daemon/rest/rest_server.h"

#include <fmt/core.h>

#include <functional>
#include <string_view>
#include <system_error>
#include <utility>

#include "access/tls_auth.h"
#include "api/browse/routes.h"
#include "api/error_response.h"
#include "api/routes.h"
#include "daemon/host_name.h"
#include "daemon/previewer.h"
#include "daemon/rest/request_handler.h"
#include "http/text.h"
#include "web/pages.h"

namespace alicorn {
namespace {

std::string fix_for(std::error_code error, std::string_view flag) {
  if (error == std::errc::address_in_use) {
    return fmt::format("Stop the program that has the port, or choose another with {}.", flag);
  }
  if (error == std::errc::permission_denied) return fmt::format("Choose a port above 1023 with {}.", flag);
  return fmt::format("Give {} an address of this machine, such as 127.0.0.1:9080, or :9080 for all interfaces.", flag);
}

using OpenPort = std::function<std::expected<http::ListenAddress, std::error_code>(const http::ListenAddress&)>;

std::expected<http::ListenAddress, std::string> open_port(std::string_view flag, std::string_view value,
                                                          const OpenPort& open) {
  const auto address = http::parse_listen_address(value);
  if (!address) {
    return std::unexpected(
        fmt::format("{} \"{}\" is not ADDR:PORT. {} Write 127.0.0.1:9080, [::1]:9080, or :9080 for all interfaces.",
                    flag, value, address.error()));
  }
  const auto opened = open(*address);
  if (opened) return *opened;
  return std::unexpected(
      fmt::format("Cannot listen on {}: {}. {}", value, opened.error().message(), fix_for(opened.error(), flag)));
}

bool is_preview(const http::Request& request) { return http::has_path(request.target, api::browse::kPreviewPath); }

// Only the routes that read a queue file take a POST.
bool posts_a_file(const http::Request& request) { return request.method == "POST"; }

api::browse::Sources browse_sources(EngineLoop& loop,
                                    const std::shared_ptr<const failover::ReplicaStatus>& replica_status) {
  return {.view = std::bind_front(&EngineLoop::recent_view, &loop),
          .replica =
              [replica_status] {
                return api::browse::Replica{own_host_name(), replica_status->role_state().role,
                                            replica_status->config_error(), replica_status->outage(),
                                            replica_status->refused_text()};
              },
          .plan = std::bind_front(&Previewer::plan, std::make_shared<Previewer>(loop)),
          .events = &loop.events(),
          .history = &loop.history()};
}

api::GuardedRouter all_routes(EngineLoop& loop, const std::shared_ptr<const failover::ReplicaStatus>& replica_status) {
  const api::EngineAccess engine = {.view = std::bind_front(&EngineLoop::view, &loop),
                                    .explain_pod = std::bind_front(&EngineLoop::explain_pod, &loop),
                                    .explain_application = std::bind_front(&EngineLoop::explain_application, &loop),
                                    .audit = std::bind_front(&EngineLoop::audit, &loop),
                                    .recent_view = std::bind_front(&EngineLoop::recent_view, &loop),
                                    .usage = [&loop] { return loop.usage().read(); },
                                    .outage = [replica_status] { return replica_status->outage(); }};
  const auto threads = std::make_shared<api::ReplyThreads>();
  api::GuardedRouter routes = api::routes(engine, loop.events(), loop.history(), loop.metrics(), threads);
  api::browse::add_routes(browse_sources(loop, replica_status), threads, routes);
  for (const web::Page& page : web::pages()) {
    routes.add({.pattern = page.path,
                .headers = page.headers,
                .handler = [page](const http::Call& call, const api::Viewer& /*viewer*/) {
                  return page.answer(call.request);
                }});
  }
  return routes;
}

}  // namespace

RestServer::RestServer() = default;

RestServer::~RestServer() {
  if (tls_auth_) tls_auth_->stop();  // TlsAuth uses the server, whose handlers may be waiting inside TlsAuth.
}

std::expected<std::unique_ptr<RestServer>, std::string> RestServer::start(
    const Ports& ports, EngineLoop& loop, const std::shared_ptr<failover::ReplicaStatus>& replica_status) {
  std::unique_ptr<RestServer> rest(new RestServer());
  if (ports.tls) rest->tls_auth_ = std::make_unique<access::TlsAuth>(ports.tls->cluster, ports.tls->namespace_name);
  replica_status->liveness().watch("engine", [&loop] { return loop.busy_for(); });
  rest->handler_ =
      std::make_unique<RequestHandler>(all_routes(loop, replica_status), replica_status, rest->tls_auth_.get());
  if (auto opened = rest->open(ports); !opened) return std::unexpected(opened.error());
  return rest;
}

std::expected<void, std::string> RestServer::open(const Ports& ports) {
  const http::ServerOptions options = {.at_once = std::bind_front(&RequestHandler::answer_at_once, handler_.get()),
                                       .serial = {is_preview, posts_a_file},
                                       .no_room = api::error_response,
                                       .caller_of = std::bind_front(&RequestHandler::caller_of, handler_.get()),
                                       .rewrite = RequestHandler::strip_api_prefix};
  const auto start_server = [&](const http::ListenAddress& address) -> OpenPort::result_type {
    auto server = http::Server::start(address, std::bind_front(&RequestHandler::answer, handler_.get()), options);
    if (!server) return std::unexpected(server.error());
    server_ = std::move(*server);
    return server_->address();
  };
  const auto add_port = [this](http::Protocol protocol, const http::ListenAddress& address) {
    return server_->add_port(address, protocol);
  };

  const auto first = open_port("--listen", ports.listen, start_server);
  if (!first) return std::unexpected(first.error());
  if (ports.web_listen) {
    handler_->serve_debug_only_on(first->port);
    const auto web = open_port("--web-listen", *ports.web_listen, std::bind_front(add_port, http::Protocol::Plain));
    if (!web) return std::unexpected(web.error());
  }
  if (ports.tls) {
    const auto tls = open_port("--tls-listen", ports.tls->listen, std::bind_front(add_port, http::Protocol::Tls));
    if (!tls) return std::unexpected(tls.error());
    tls_address_ = *tls;
    tls_auth_->start_reconciling_certificates(*server_);
  }
  return {};
}

}  // namespace alicorn
