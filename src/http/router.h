#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/sorted_map.h"
#include "http/message.h"

namespace alicorn::http {

// A request that has found its route. All values are percent-decoded.
struct Call {
  const Request& request;
  StringMap path;   // Keyed by the names in the route's pattern.
  StringMap query;  // The first value of each key.
};

// Picks a route, and itself answers unknown paths, wrong methods, OPTIONS and paths that are not canonical.
class RouteMatcher {
 public:
  // The first argument is the number of the route, counted from 0 in the order of add().
  using Dispatch = std::function<Response(std::size_t, const Call&)>;

  void add(std::string method, std::string pattern, Headers headers);
  Response answer(const Request& request, const Dispatch& dispatch) const;

 private:
  struct Entry {
    std::string method;
    std::string pattern;
    Headers headers;
  };

  std::optional<Response> match(const Request& request, std::string_view path, std::string_view query,
                                const Dispatch& dispatch) const;
  std::optional<Response> redirect(const Request& request, std::string_view path, std::string_view query) const;

  std::vector<Entry> routes_;
};

// Passes a request to the handler of its route, along with any context. A router without a context can serve as a
// Handler.
template <typename... Context>
class Router {
 public:
  struct Route {
    std::string method = "GET";
    // "/nodes/{name}": a name in braces stands for any one segment. At the end, "{name...}" stands for all the rest.
    std::string pattern;
    Headers headers;  // Added to each of the route's replies, and to the reply to OPTIONS.
    std::function<Response(const Call&, const Context&...)> handler;
  };

  void add(Route route) {
    matcher_.add(std::move(route.method), std::move(route.pattern), std::move(route.headers));
    handlers_.push_back(std::move(route.handler));
  }

  Response operator()(const Request& request, const Context&... context) const {
    return matcher_.answer(request,
                           [&](std::size_t route, const Call& call) { return handlers_[route](call, context...); });
  }

 private:
  RouteMatcher matcher_;
  std::vector<decltype(Route::handler)> handlers_;
};

}  // namespace alicorn::http
