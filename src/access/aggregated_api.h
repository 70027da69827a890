#pragma once

#include <string_view>

#include "http/message.h"

// Where the API server has the scheduler's routes, through an APIService.
namespace alicorn::access {

constexpr std::string_view kApiGroup = "visibility.alicorn";
constexpr std::string_view kApiServiceName = "v1.visibility.alicorn";
constexpr std::string_view kDiscoveryPath = "/apis/visibility.alicorn/v1";
// The API server takes a subresource named "proxy" for a long-running request. So it lets a stream last, and a slow
// reply holds none of the seats that its other clients need.
constexpr std::string_view kProxyPath = "/apis/visibility.alicorn/v1/schedulers/alicorn/proxy";

// The API server counts the APIService as available while this is answered.
http::Response discovery_response();
// What else it asks of every APIService. A 404 is in order, but any other error would mark the group as failed.
bool is_optional_discovery(std::string_view path);

}  // namespace alicorn::access
