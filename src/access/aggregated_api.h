#pragma once

#include <string_view>

#include "http/message.h"

// The names and paths under which the API server serves the scheduler's routes, through an APIService.
namespace alicorn::access {

constexpr std::string_view kApiGroup = "visibility.alicorn";
constexpr std::string_view kApiServiceName = "v1.visibility.alicorn";
constexpr std::string_view kDiscoveryPath = "/apis/visibility.alicorn/v1";
// The API server treats a subresource named "proxy" as a long-running request. So it lets a stream last, and a slow
// reply holds none of the API Priority and Fairness seats that its other clients need.
constexpr std::string_view kProxyPath = "/apis/visibility.alicorn/v1/schedulers/alicorn/proxy";

// The API server counts the APIService as available for as long as it gets this response.
http::Response discovery_response();
// Whether this is one of the other paths that the API server asks of every APIService. A 404 is fine for these, but any
// other error would mark the group as failed.
bool is_optional_discovery(std::string_view path);

}  // namespace alicorn::access
