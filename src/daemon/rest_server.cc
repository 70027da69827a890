#include "daemon/rest_server.h"

#include <fmt/core.h>

#include <system_error>
#include <utility>

#include "api/routes.h"

namespace alicorn {
namespace {

std::string_view fix_for(std::error_code error) {
  if (error == std::errc::address_in_use) return "Stop the program that has the port, or choose another with --listen.";
  if (error == std::errc::permission_denied) return "Choose a port above 1023 with --listen.";
  return "Give --listen an address of this machine, such as 127.0.0.1:9080, or :9080 for all interfaces.";
}

}  // namespace

std::expected<std::unique_ptr<http::Server>, std::string> start_rest_server(std::string_view listen, EngineLoop& loop,
                                                                            const api::Metrics& metrics) {
  const auto address = http::parse_listen_address(listen);
  if (!address) {
    return std::unexpected(fmt::format(
        "--listen \"{}\" is not ADDR:PORT. {} Write 127.0.0.1:9080, [::1]:9080, or :9080 for all interfaces.", listen,
        address.error()));
  }
  http::Router router = api::routes([&loop](ViewScope scope) { return loop.view(scope); });
  router.add(api::events_route(loop.events()));
  router.add(api::metrics_route(metrics));
  auto server = http::Server::start(*address, std::move(router));
  if (!server) {
    return std::unexpected(
        fmt::format("Cannot listen on {}: {}. {}", listen, server.error().message(), fix_for(server.error())));
  }
  return std::move(*server);
}

}  // namespace alicorn
