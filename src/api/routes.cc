#include "api/routes.h"

#include <array>
#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "api/applications.h"
#include "api/config.h"
#include "api/events.h"
#include "api/explanations.h"
#include "api/health.h"
#include "api/history_json.h"
#include "api/json_stream.h"
#include "api/metered_usage.h"
#include "api/nodes.h"
#include "api/partitions.h"
#include "api/permissions/own_rights.h"
#include "api/permissions/visible_view.h"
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
    {"/ws/v1/scheduler/node-utilizations", ViewScope::Totals, get_node_utilizations},
    {kStateDumpPath, ViewScope::Full, get_state_dump},
    {"/api/v1/visible/queues", ViewScope::Queues, get_queue_tree},
    {"/api/v1/visible/queue/{queue}/applications", ViewScope::Full, get_queue_applications},
    {"/api/v1/visible/applications/{state}", ViewScope::Full, get_applications},
    {"/api/v1/visible/nodes", ViewScope::Full, get_nodes},
});

// The server sends these headers only while alicorn.rest.anonymous is set.
http::Headers cross_origin_headers(std::string methods) {
  return {{"Access-Control-Allow-Origin", "*"},
          {"Access-Control-Allow-Headers", "X-Requested-With,Content-Type,Accept,Origin"},
          {"Access-Control-Allow-Methods", std::move(methods)}};
}

constexpr const char* kOpenApiFile =
#include "openapi.inc"
    ;

http::Response answer_from(const ViewPtr& view, const ViewRoute& route, const http::Call& call, const EventLog& events,
                           const History& history) {
  const std::string* name = find_value(call.path, "partition");
  const std::string_view wanted = name != nullptr ? *name : kDefaultPartition;
  for (const auto& [config, partition_view] : partitions_of(view)) {
    if (config->name == wanted) return route.answer({call, partition_view, *config, events, history});
  }
  return error_response(http::Status::NotFound, "Partition not found");
}

// Builds the first chunk on the calling reply thread, since one piece of a stream may be as large as the queue tree.
http::Response with_first_chunk(http::Response response) {
  response.fill_chunk();
  return response;
}

http::Response get_metrics(const Metrics& metrics, const ViewPtr& totals, const Viewer& viewer) {
  return {.headers = {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}},
          .body = metrics.text(totals && totals->configuration ? totals.get() : nullptr,
                               viewer.reads_named_metrics ? UserLabels::Shown : UserLabels::SummedUp)};
}

http::Response get_open_api(const http::Call& /*call*/, const Viewer& /*viewer*/) {
  return {.headers = {{"Content-Type", "application/yaml"}}, .body = kOpenApiFile};
}

using RouteHandler = decltype(GuardedRouter::Route::handler);

// Wraps the handler of a route whose reply is the same for all who may use it.
RouteHandler for_any_viewer(std::function<http::Response(const http::Call&)> handler) {
  return [handler = std::move(handler)](const http::Call& call, const Viewer& /*viewer*/) { return handler(call); };
}

RouteHandler view_handler(const ViewRoute& route, const EngineAccess& engine,
                          const std::shared_ptr<ReplyThreads>& threads, const EventLog& events,
                          const History& history) {
  return [=, &events, &history](const http::Call& call, const Viewer& viewer) {
    // Counting what waits, and what other schedulers use, costs more than YuniKorn's own fields of a queue do.
    const bool wants_totals = call.query.contains("waiting") || call.query.contains("foreign");
    const ViewScope scope = wants_totals ? std::max(route.scope, ViewScope::Summary) : route.scope;
    const ViewSource& views = viewer.is_administrator() ? engine.view : engine.recent_view;
    // No view is held while we wait for the API server, since only a few views may exist at once.
    const auto visible = viewer.visible_among([&] { return namespaces_in(views(scope)); });
    if (!visible) return visible.error();
    const ViewPtr view = views(scope);
    if (auto refusal = refusal_unless_ready(view)) return std::move(*refusal);
    return threads->views.run([&] {
      return with_first_chunk(answer_from(visible_part(view, scope, viewer, *visible), route, call, events, history));
    });
  };
}

}  // namespace

GuardedRouter routes(const EngineAccess& engine, EventLog& events, const History& history, const Metrics& metrics,
                     const std::shared_ptr<ReplyThreads>& threads) {
  GuardedRouter router;
  const auto get = [&router](std::string_view pattern, RouteHandler handler) {
    router.add({.pattern = std::string(pattern),
                .headers = cross_origin_headers("GET, OPTIONS"),
                .handler = std::move(handler)});
  };
  for (const ViewRoute& route : kViewRoutes) get(route.pattern, view_handler(route, engine, threads, events, history));
  get("/ws/v1/events/batch", for_any_viewer(std::bind_front(get_event_batch, std::cref(events))));
  get("/ws/v1/events/stream", for_any_viewer(std::bind_front(get_event_stream, std::ref(events))));
  get("/ws/v1/history/apps", for_any_viewer([&history](const http::Call& /*call*/) {
        return json_response(application_history_json(history));
      }));
  get("/ws/v1/history/containers", for_any_viewer([&history](const http::Call& /*call*/) {
        return json_response(container_history_json(history));
      }));
  get("/ws/v1/scheduler/healthcheck",
      for_any_viewer([health = std::make_shared<Health>(engine)](const http::Call& /*call*/) {
        return health->answer(std::chrono::steady_clock::now());
      }));
  router.add({.method = "POST",
              .pattern = "/ws/v1/validate-conf",
              .headers = cross_origin_headers("OPTIONS, POST"),
              .handler = for_any_viewer([threads](const http::Call& call) {
                return threads->files.run([&] { return validate_config(call); });
              })});
  router.add({.pattern = "/ws/v1/fullstatedump", .handler = for_any_viewer(redirect_to_state_dump)});
  router.add({.pattern = "/ws/v1/metrics",
              .handler = [views = engine.view, threads, &metrics](const http::Call& /*call*/, const Viewer& viewer) {
                const ViewPtr totals = views(ViewScope::Summary);
                return threads->metrics.run([&] { return get_metrics(metrics, totals, viewer); });
              }});

  get("/api/v1/explain/pods/{namespace}/{name}", std::bind_front(get_pod_explanation, engine));
  get("/api/v1/explain/applications/{id...}", std::bind_front(get_application_explanation, engine));
  get("/api/v1/usage", [engine, threads](const http::Call& call, const Viewer& viewer) {
    return get_metered_usage(engine, threads->usage, call, viewer);
  });
  get("/api/v1/visible/events", std::bind_front(get_visible_events, std::cref(events)));
  get("/api/v1/viewer", get_viewer);
  get("/api/v1/routes", get_route_table);
  get("/api/v1/openapi.yaml", get_open_api);
  return router;
}

}  // namespace alicorn::api
