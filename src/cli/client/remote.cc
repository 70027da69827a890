#include "cli/client/remote.h"

#include <fmt/core.h>

#include <utility>

#include "kube/credentials.h"
#include "kube/find_cluster.h"
#include "kube/status.h"

namespace alicorn::cli {

Remote::Remote(kube::ClusterAccess access)
    : access_(std::move(access)), transport_(kube::make_curl_transport(access_.endpoint)) {}

kube::Response Remote::get(const std::string& path, const kube::Query& query, const Reader& reader) {
  if (!credentials_) credentials_ = kube::fetch_credentials(access_.identity, {});
  if (!credentials_->has_value())
    return {.failure = kube::Failure::NoCredentials, .failure_text = credentials_->error()};

  const kube::RequestId id{++last_id_};
  std::optional<kube::Response> response;
  kube::Request request = {.path = path, .query = query, .wants_warning = true};
  kube::ResponseHandlers handlers = {.on_end = [&](kube::Response ended) { response = std::move(ended); }};
  if (reader) {
    request.deadline = Duration::zero();
    handlers.on_data = [&](std::string_view piece) {
      if (reader(piece)) return;
      transport_->abandon(id);
      response = kube::Response{.status = kube::status::kOk};
    };
  }
  transport_->send(id, std::move(request), **credentials_, std::move(handlers));
  while (!response) transport_->run_until(kube::Moment::max());
  return std::move(*response);
}

OrError<std::shared_ptr<Remote>> find_api_server(const ClientOptions& options) {
  kube::LoadingRules loading_rules = kube::LoadingRules::of_this_process(options.kubeconfig);
  loading_rules.context = options.context;
  auto access = kube::find_cluster(loading_rules);
  if (!access) return std::unexpected(access.error());
  if (access->identity.exec) access->identity.exec->attended = true;
  if (access->namespace_name.empty()) access->namespace_name = "default";
  return std::make_shared<Remote>(std::move(*access));
}

bool is_connection_or_auth_failure(const kube::Response& response) {
  return response.failure != kube::Failure::None || response.status == kube::status::kUnauthorized;
}

std::string api_server_error(const Remote& api_server, const kube::Response& response) {
  if (response.failure == kube::Failure::NoCredentials) return response.failure_text;
  std::string_view fix = "Check that kubectl works with it, or choose another with --context NAME.";
  if (response.status == kube::status::kUnauthorized) fix = "Log in again, or renew the credentials there.";
  if (response.status == kube::status::kForbidden) fix = "Ask an administrator for that right.";
  if (response.status == kube::status::kGone) fix = "The list expired between two pages. Try again.";
  return fmt::format("A request to the API server at {}, from {}, failed: {}. {}", api_server.access().endpoint.server,
                     api_server.access().origin, kube::describe(response), fix);
}

}  // namespace alicorn::cli
