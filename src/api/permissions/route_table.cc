#include "api/permissions/route_table.h"

#include <array>
#include <utility>

namespace alicorn::api {

std::string_view name_of(Needs needs) {
  constexpr auto kNames = std::to_array<std::string_view>({"nothing", "tenant", "node-lister", "administrator"});
  return kNames.at(std::to_underlying(needs));
}

std::span<const RouteRule> route_table() {
  using enum Needs;
  static constexpr auto kRules = std::to_array<RouteRule>({
      {"GET", "/healthz", Nothing},
      {"GET", "/readyz", Nothing},
      {"GET", "/ws/v1/metrics", Nothing},
      {"GET", "/apis/visibility.alicorn/v1", Nothing},

      {"GET", "/", Tenant},
      {"GET", "/app.js", Tenant},
      {"GET", "/editor.js", Tenant},
      {"GET", "/app.css", Tenant},
      {"GET", "/icon.svg", Tenant},
      {"GET", "/api/v1/openapi.yaml", Tenant},
      {"GET", "/api/v1/routes", Tenant},
      {"GET", "/api/v1/viewer", Tenant},
      {"GET", "/api/v1/explain/pods/{namespace}/{name}", Tenant},
      {"GET", "/api/v1/explain/applications/{id...}", Tenant},
      {"GET", "/api/v1/usage", Tenant},
      {"GET", "/api/v1/overview", Tenant},
      {"GET", "/api/v1/queues", Tenant},
      {"GET", "/api/v1/queues/{path...}", Tenant},
      {"GET", "/api/v1/applications", Tenant},
      {"GET", "/api/v1/applications/{id...}", Tenant},
      {"GET", "/api/v1/pods", Tenant},
      {"GET", "/api/v1/events", Tenant},
      {"GET", "/api/v1/visible/queues", Tenant},
      {"GET", "/api/v1/visible/queue/{queue}/applications", Tenant},
      {"GET", "/api/v1/visible/applications/{state}", Tenant},
      {"GET", "/api/v1/visible/events", Tenant},

      {"GET", "/api/v1/nodes", NodeLister},
      {"GET", "/api/v1/nodes/{name}", NodeLister},
      {"GET", "/api/v1/node-map", NodeLister},
      {"GET", "/api/v1/timeline", NodeLister},
      {"GET", "/api/v1/visible/nodes", NodeLister},

      {"GET", "/api/v1/accounts", Administrator},
      {"GET", "/api/v1/configuration", Administrator},
      {"POST", "/api/v1/configuration/review", Administrator},
      {"POST", "/api/v1/configuration/preview", Administrator},
      {"GET", "/debug/fullstatedump", Administrator},
      {"GET", "/ws/v1/fullstatedump", Administrator},
      {"GET", "/ws/v1/clusters", Administrator},
      {"GET", "/ws/v1/config", Administrator},
      {"POST", "/ws/v1/validate-conf", Administrator},
      {"GET", "/ws/v1/partitions", Administrator},
      {"GET", "/ws/v1/partition/{partition}/placementrules", Administrator},
      {"GET", "/ws/v1/partition/{partition}/queues", Administrator},
      {"GET", "/ws/v1/partition/{partition}/queue/{queue}", Administrator},
      {"GET", "/ws/v1/partition/{partition}/queue/{queue}/applications", Administrator},
      {"GET", "/ws/v1/partition/{partition}/queue/{queue}/applications/{state}", Administrator},
      {"GET", "/ws/v1/partition/{partition}/queue/{queue}/application/{application}", Administrator},
      {"GET", "/ws/v1/partition/{partition}/applications/{state}", Administrator},
      {"GET", "/ws/v1/partition/{partition}/application/{application}", Administrator},
      {"GET", "/ws/v1/partition/{partition}/nodes", Administrator},
      {"GET", "/ws/v1/partition/{partition}/node/{node}", Administrator},
      {"GET", "/ws/v1/partition/{ignored}/usage/users", Administrator},
      {"GET", "/ws/v1/partition/{ignored}/usage/user/{user}", Administrator},
      {"GET", "/ws/v1/partition/{ignored}/usage/groups", Administrator},
      {"GET", "/ws/v1/partition/{ignored}/usage/group/{group}", Administrator},
      {"GET", "/ws/v1/scheduler/node-utilizations", Administrator},
      {"GET", "/ws/v1/scheduler/healthcheck", Administrator},
      {"GET", "/ws/v1/events/batch", Administrator},
      {"GET", "/ws/v1/events/stream", Administrator},
      {"GET", "/ws/v1/history/apps", Administrator},
      {"GET", "/ws/v1/history/containers", Administrator},
  });
  return kRules;
}

}  // namespace alicorn::api
