#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/sorted_map.h"
#include "http/message.h"

namespace alicorn::http {

// A request that has found its route. All values are percent-decoded.
struct Call {
  const Request& request;
  StringMap path;   // By the names in the route's pattern.
  StringMap query;  // The first value of each key.
};

struct Route {
  std::string method = "GET";
  // "/nodes/{name}": a name in braces stands for any one segment. At the end, "{name...}" stands for all the rest.
  std::string pattern;
  Headers headers;  // For each of its replies, and for OPTIONS.
  std::function<Response(const Call&)> handler;
};

// A Handler that picks a route, and itself answers unknown paths, wrong methods, OPTIONS and untidy paths.
class Router {
 public:
  void add(Route route);

  Response operator()(const Request& request) const;

 private:
  std::optional<Response> dispatch(const Request& request, std::string_view path, std::string_view query) const;
  std::optional<Response> redirect(const Request& request, std::string_view path, std::string_view query) const;

  std::vector<Route> routes_;
};

}  // namespace alicorn::http
