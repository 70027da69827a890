#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace alicorn::api {

// What a caller must be to use a route.
enum class Needs : std::uint8_t {
  Nothing,
  Tenant,      // The reply has names only from the namespaces in which the caller may list pods.
  NodeLister,  // A tenant who may list nodes.
  Administrator,
};

std::string_view name_of(Needs needs);

struct RouteRule {
  std::string_view method;
  std::string_view pattern;
  Needs needs;
};

// Lists every route. A route that is not listed is closed to everybody.
std::span<const RouteRule> route_table();

}  // namespace alicorn::api
