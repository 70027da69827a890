#include "api/routes.h"

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "api/applications.h"
#include "api/config.h"
#include "api/events.h"
#include "api/json_stream.h"
#include "api/nodes.h"
#include "api/partitions.h"
#include "api/query.h"
#include "api/queues.h"
#include "api/state_dump.h"
#include "api/usage.h"

namespace alicorn::api {
namespace {

struct ViewRoute {
  std::string_view pattern;
  ViewScope scope;
  http::Response (*answer)(const Query&);
};

constexpr auto kViewRoutes = std::to_array<ViewRoute>({
    {"/ws/v1/clusters", ViewScope::Queues, get_clusters},
    {"/ws/v1/config", ViewScope::Queues, get_config},
    {"/ws/v1/partitions", ViewScope::Queues, get_partitions},
    {"/ws/v1/partition/{partition}/placementrules", ViewScope::Queues, get_placement_rules},
    {"/ws/v1/partition/{partition}/queues", ViewScope::Queues, get_queue_tree},
    {"/ws/v1/partition/{partition}/queue/{queue}", ViewScope::Queues, get_queue},
    {"/ws/v1/partition/{partition}/queue/{queue}/applications", ViewScope::Full, get_queue_applications},
    {"/ws/v1/partition/{partition}/queue/{queue}/applications/{state}", ViewScope::Full, get_queue_applications},
    {"/ws/v1/partition/{partition}/queue/{queue}/application/{application}", ViewScope::Full, get_queue_application},
    {"/ws/v1/partition/{partition}/applications/{state}", ViewScope::Full, get_applications},
    {"/ws/v1/partition/{partition}/application/{application}", ViewScope::Full, get_application},
    {"/ws/v1/partition/{partition}/nodes", ViewScope::Full, get_nodes},
    {"/ws/v1/partition/{partition}/node/{node}", ViewScope::Full, get_node},
    {"/ws/v1/partition/{ignored}/usage/users", ViewScope::Full, get_users},
    {"/ws/v1/partition/{ignored}/usage/user/{user}", ViewScope::Full, get_user},
    {"/ws/v1/partition/{ignored}/usage/groups", ViewScope::Full, get_groups},
    {"/ws/v1/partition/{ignored}/usage/group/{group}", ViewScope::Full, get_group},
    {"/ws/v1/scheduler/node-utilizations", ViewScope::Full, get_node_utilizations},
    {kStateDumpPath, ViewScope::Full, get_state_dump},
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
        {.pattern = std::string(route.pattern),
         .headers = cross_origin_headers("GET, OPTIONS"),
         .handler = [views, route](const http::Call& call) { return answer_from(views(route.scope), route, call); }});
  }
  router.add({.method = "POST",
              .pattern = "/ws/v1/validate-conf",
              .headers = cross_origin_headers("OPTIONS, POST"),
              .handler = validate_config});
  router.add({.pattern = "/ws/v1/fullstatedump", .handler = redirect_to_state_dump});
  return router;
}

http::Route events_route(const EventLog& log) {
  return {.pattern = "/ws/v1/events/batch",
          .headers = cross_origin_headers("GET, OPTIONS"),
          .handler = [&log](const http::Call& call) { return get_event_batch(log, call); }};
}

http::Route metrics_route(const Metrics& metrics) {
  return {.pattern = "/ws/v1/metrics", .handler = [&metrics](const http::Call& /*call*/) {
            return http::Response{.headers = {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}},
                                  .body = metrics.text()};
          }};
}

}  // namespace alicorn::api
