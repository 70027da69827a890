#include "api/routes.h"

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "api/applications.h"
#include "api/config.h"
#include "api/json_stream.h"
#include "api/nodes.h"
#include "api/partitions.h"
#include "api/query.h"
#include "api/queues.h"
#include "api/usage.h"

namespace alicorn::api {
namespace {

struct ViewRoute {
  std::string_view pattern;  // Below /ws/v1.
  ViewScope scope;
  http::Response (*answer)(const Query&);
};

constexpr auto kViewRoutes = std::to_array<ViewRoute>({
    {"/clusters", ViewScope::Queues, get_clusters},
    {"/config", ViewScope::Queues, get_config},
    {"/partitions", ViewScope::Queues, get_partitions},
    {"/partition/{partition}/placementrules", ViewScope::Queues, get_placement_rules},
    {"/partition/{partition}/queues", ViewScope::Queues, get_queue_tree},
    {"/partition/{partition}/queue/{queue}", ViewScope::Queues, get_queue},
    {"/partition/{partition}/queue/{queue}/applications", ViewScope::Full, get_queue_applications},
    {"/partition/{partition}/queue/{queue}/applications/{state}", ViewScope::Full, get_queue_applications},
    {"/partition/{partition}/queue/{queue}/application/{application}", ViewScope::Full, get_queue_application},
    {"/partition/{partition}/applications/{state}", ViewScope::Full, get_applications},
    {"/partition/{partition}/application/{application}", ViewScope::Full, get_application},
    {"/partition/{partition}/nodes", ViewScope::Full, get_nodes},
    {"/partition/{partition}/node/{node}", ViewScope::Full, get_node},
    {"/partition/{ignored}/usage/users", ViewScope::Full, get_users},
    {"/partition/{ignored}/usage/user/{user}", ViewScope::Full, get_user},
    {"/partition/{ignored}/usage/groups", ViewScope::Full, get_groups},
    {"/partition/{ignored}/usage/group/{group}", ViewScope::Full, get_group},
    {"/scheduler/node-utilizations", ViewScope::Full, get_node_utilizations},
});

http::Headers cross_origin_headers(std::string methods) {
  return {{"Access-Control-Allow-Origin", "*"},
          {"Access-Control-Allow-Headers", "X-Requested-With,Content-Type,Accept,Origin"},
          {"Access-Control-Allow-Methods", std::move(methods)}};
}

http::Response answer_from(const ViewPtr& view, const ViewRoute& route, const http::Call& call) {
  if (!view) return error_response(http::Status::Unavailable, "The scheduler is stopping");
  if (!view->configuration) {
    return error_response(http::Status::Unavailable, "The scheduler has not read its configuration yet; see its log");
  }
  const std::string* name = call.path.find("partition");
  const std::string_view wanted = name != nullptr ? *name : kDefaultPartition;
  for (const auto& [config, partition_view] : partitions_of(view)) {
    if (config->name == wanted) return route.answer({call, partition_view, *config});
  }
  return error_response(http::Status::NotFound, "Partition not found");
}

}  // namespace

http::Router routes(const ViewSource& views) {
  http::Router router;
  for (const ViewRoute& route : kViewRoutes) {
    router.add(
        {.pattern = std::string("/ws/v1").append(route.pattern),
         .headers = cross_origin_headers("GET, OPTIONS"),
         .handler = [views, route](const http::Call& call) { return answer_from(views(route.scope), route, call); }});
  }
  router.add({.method = "POST",
              .pattern = "/ws/v1/validate-conf",
              .headers = cross_origin_headers("OPTIONS, POST"),
              .handler = validate_config});
  return router;
}

http::Route metrics_route(const Metrics& metrics) {
  return {.pattern = "/ws/v1/metrics", .handler = [&metrics](const http::Call& /*call*/) {
            return http::Response{.headers = {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}},
                                  .body = metrics.text()};
          }};
}

}  // namespace alicorn::api
