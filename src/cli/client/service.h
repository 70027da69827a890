#pragma once

#include <string>

#include "cli/client/options.h"
#include "cli/client/remote.h"

// The scheduler's Service, as the API server's proxy leads to it.
namespace alicorn::cli {

std::string service_proxy_path(const std::string& namespace_name);

OrError<std::string> find_service_namespace(Remote& api_server);

// For a request through the proxy that did not get to the scheduler.
std::string service_proxy_error(const Remote& api_server, const std::string& namespace_name,
                                const kube::Response& response);

}  // namespace alicorn::cli
