#pragma once

#include <string>

#include "cli/client/options.h"
#include "cli/client/remote.h"

// Returns the path of the scheduler's Service under the API server's service proxy.
namespace alicorn::cli {

std::string service_proxy_path(const std::string& namespace_name);

OrError<std::string> find_service_namespace(Remote& api_server);

// Describes why a request through the proxy did not reach the scheduler.
std::string service_proxy_error(const Remote& api_server, const std::string& namespace_name,
                                const kube::Response& response);

}  // namespace alicorn::cli
