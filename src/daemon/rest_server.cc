#include "daemon/rest_server.h"

#include <fmt/core.h>

#include <functional>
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

std::expected<std::unique_ptr<http::Server>, std::string> start_rest_server(std::string_view listen, EngineLoop& loop) {
  const auto address = http::parse_listen_address(listen);
  if (!address) {
    return std::unexpected(fmt::format(
        "--listen \"{}\" is not ADDR:PORT. {} Write 127.0.0.1:9080, [::1]:9080, or :9080 for all interfaces.", listen,
        address.error()));
  }
  const api::EngineAccess engine = {.view = std::bind_front(&EngineLoop::view, &loop),
                                    .explain_pod = std::bind_front(&EngineLoop::explain_pod, &loop),
                                    .explain_application = std::bind_front(&EngineLoop::explain_application, &loop),
                                    .audit = std::bind_front(&EngineLoop::audit, &loop)};
  auto server = http::Server::start(*address, api::routes(engine, loop.events(), loop.history(), loop.metrics()));
  if (!server) {
    return std::unexpected(
        fmt::format("Cannot listen on {}: {}. {}", listen, server.error().message(), fix_for(server.error())));
  }
  return std::move(*server);
}

}  // namespace alicorn
