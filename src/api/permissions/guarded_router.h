#pragma once

#include <string_view>

#include "api/permissions/viewer.h"
#include "http/router.h"

namespace alicorn::api {

// A router that lets a request through only as the route table allows.
class GuardedRouter {
 public:
  using Route = http::Router<Viewer>::Route;

  void add(Route route);
  http::Response operator()(const http::Request& request, const Viewer& viewer) const;

 private:
  http::Router<Viewer> router_;
};

// Whether the route table opens the request's route to everybody.
bool needs_nothing(const http::Request& request);

// A 401 that gives the cause, and says how to get in.
http::Response unauthorized_response(std::string_view cause);

}  // namespace alicorn::api
