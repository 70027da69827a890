#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cli/client/options.h"
#include "kube/access.h"
#include "kube/request.h"
#include "kube/transport.h"

namespace alicorn::cli {

// A blocking client of one HTTP server: the API server, or the scheduler itself.
class Remote {
 public:
  // Takes a piece of a stream, and returns whether to go on.
  using Reader = std::function<bool(std::string_view)>;

  explicit Remote(kube::ClusterAccess access);

  const kube::ClusterAccess& access() const { return access_; }
  // With a reader the request has no deadline, and a stream that the reader ends counts as a success.
  kube::Response get(const std::string& path, const kube::Query& query = {}, const Reader& reader = {});

 private:
  kube::ClusterAccess access_;
  std::unique_ptr<kube::Transport> transport_;
  std::optional<OrError<kube::Credentials>> credentials_;  // Fetched lazily, since a plugin may be slow.
  std::uint64_t last_id_ = 0;
};

// Finds the cluster that the flags and the environment name. It sends no request.
OrError<std::shared_ptr<Remote>> find_api_server(const ClientOptions& options);

// Whether every other request to the API server would fail in the same way.
bool is_connection_or_auth_failure(const kube::Response& response);
std::string api_server_error(const Remote& api_server, const kube::Response& response);

}  // namespace alicorn::cli
