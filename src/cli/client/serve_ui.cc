#include "cli/client/serve_ui.h"

#include <fmt/core.h>

#include <functional>
#include <memory>
#include <random>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>

#include "api/error_response.h"
#include "base/escape_controls.h"
#include "cli/client/scheduler.h"
#include "cli/client/terminal.h"
#include "daemon/stop_signal.h"
#include "http/loopback.h"
#include "http/router.h"
#include "http/server.h"
#include "http/text.h"
#include "kube/client.h"
#include "kube/send_and_wait.h"
#include "kube/url.h"
#include "web/pages.h"

namespace alicorn::cli {
namespace {

// Passes the page's calls on to the scheduler, several at a time, and renews the credentials as they expire.
class SchedulerProxy {
 public:
  explicit SchedulerProxy(const Scheduler& scheduler)
      : prefix_(scheduler.prefix()),
        transport_(kube::make_curl_transport(scheduler.access().endpoint)),
        loop_(*transport_, std::random_device()()),
        client_(loop_, scheduler.access().identity, [](const std::string& /*why*/) {}) {}
  ~SchedulerProxy() { loop_.stop(); }

  void stop() { stop_.request_stop(); }

  http::Response pass_on(const std::string& root, const http::Call& call) {
    kube::Request request = {.method = call.request.method,
                             .path = prefix_ + root,
                             .query = {call.query.begin(), call.query.end()},
                             .content_type = std::string(call.request.header("Content-Type")),
                             .body = call.request.body};
    for (const std::string_view segment : http::split(*find_value(call.path, "rest"), '/')) {
      // A ".." would reach other paths of the API server, with the user's credentials.
      if (segment == "..") return api::error_response(http::Status::BadRequest, "A path must not have \"..\" in it.");
      request.path += '/' + kube::percent_encode(segment);
    }
    kube::Response response = std::move(kube::send_and_wait(client_, {std::move(request)}, stop_.get_token()).front());
    if (response.failure != kube::Failure::None)
      return api::error_response(http::Status::BadGateway, response.failure_text);
    return {.status = static_cast<http::Status>(response.status), .body = std::move(response.body)};
  }

 private:
  const std::string prefix_;
  std::stop_source stop_;
  std::unique_ptr<kube::Transport> transport_;
  kube::EventLoop loop_;
  kube::Client client_;
  std::jthread loop_thread_{[this] { loop_.run(); }};
};

// Every user of this machine can reach loopback, so the address has a part that only its owner is told.
std::string secret_path() {
  std::random_device random;
  return fmt::format("/{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

http::Handler ui_routes(const std::string& base, SchedulerProxy& proxy) {
  http::Router router;
  for (const web::Page& page : web::pages()) {
    router.add(
        {"GET", base + page.path, page.headers, [page](const http::Call& call) { return page.answer(call.request); }});
  }
  const http::Headers as_data = {
      {"Content-Type", "application/json"}, {"X-Content-Type-Options", "nosniff"}, {"Cache-Control", "no-store"}};
  for (const auto& [method, root] : {std::pair("GET", "/api/v1"), {"POST", "/api/v1"}, {"GET", "/ws/v1"}}) {
    router.add({method, base + root + "/{rest...}", as_data, std::bind_front(&SchedulerProxy::pass_on, &proxy, root)});
  }
  return [base, router](const http::Request& request) {
    if (const auto why = http::sign_of_another_site(request)) return http::text_response(http::Status::Forbidden, *why);
    if (request.target.starts_with(base + '/')) return router(request);
    return http::text_response(http::Status::NotFound, "Open the whole address that `alicorn ui` has printed.");
  };
}

}  // namespace

OrError<void> serve_ui(const ClientOptions& options, Terminal& out) {
  const auto api_server = find_api_server(options);
  if (!api_server) return std::unexpected(api_server.error());
  const auto scheduler = Scheduler::behind(*api_server, "");
  if (!scheduler) return std::unexpected(scheduler.error());
  const auto viewer = scheduler->get("/api/v1/viewer");
  if (!viewer) return std::unexpected(viewer.error());

  const StopSignal stop;
  SchedulerProxy proxy(*scheduler);
  const std::string base = secret_path();
  const auto server = http::Server::start({"127.0.0.1", options.port}, ui_routes(base, proxy));
  if (!server) {
    return std::unexpected(
        fmt::format("Cannot listen on 127.0.0.1:{}: {}. Choose another port with --port, or leave it out.",
                    options.port, server.error().message()));
  }
  const std::string user = (*viewer)["user"].string();
  out.write(fmt::format("The web UI{} is at this address until Ctrl-C:\n\n  {}{}/\n",
                        user.empty() ? "" : " for " + escape_controls(user), (*server)->url(), base));
  stop.wait();
  proxy.stop();
  return {};
}

}  // namespace alicorn::cli
