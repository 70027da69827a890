#include "access/aggregated_api.h"

namespace alicorn::access {

// No resource can be listed or deleted, so the namespace controller and the garbage collector leave this group alone.
http::Response discovery_response() {
  return {
      .headers = {{"Content-Type", "application/json"}},
      .body = R"({"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": "visibility.alicorn/v1", "resources": [
  {"name": "schedulers", "singularName": "scheduler", "namespaced": false, "kind": "Scheduler", "verbs": []},
  {"name": "schedulers/proxy", "singularName": "", "namespaced": false, "kind": "Scheduler", "verbs": ["create", "get"]}]}
)"};
}

bool is_optional_discovery(std::string_view path) { return path == "/apis" || path.starts_with("/openapi/"); }

}  // namespace alicorn::access
