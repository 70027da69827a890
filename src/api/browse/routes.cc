#include "api/browse/routes.h"

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "api/browse/answers.h"
#include "api/browse/configuration.h"
#include "api/browse/timeline.h"
#include "api/permissions/visible_records.h"
#include "api/permissions/visible_view.h"
#include "api/query.h"

namespace alicorn::api::browse {
namespace {

struct BrowseRoute {
  std::string_view pattern;
  ViewScope scope;
  json::object (*answer)(BrowseRequest&);
};

constexpr auto kBrowseRoutes = std::to_array<BrowseRoute>({
    {"/api/v1/overview", ViewScope::Summary, show_overview},
    {"/api/v1/queues", ViewScope::Summary, list_queues},
    {"/api/v1/queues/{path...}", ViewScope::Summary, show_queue},
    {"/api/v1/applications", ViewScope::Full, list_applications},
    {"/api/v1/applications/{id...}", ViewScope::Full, show_application},
    {"/api/v1/pods", ViewScope::Full, list_pods},
    {"/api/v1/nodes", ViewScope::Full, list_nodes},
    {"/api/v1/node-map", ViewScope::Full, show_node_map},
    {"/api/v1/nodes/{name}", ViewScope::Full, show_node},
    {"/api/v1/timeline", ViewScope::Full, show_timeline},
    {"/api/v1/accounts", ViewScope::Full, list_accounts},
    {"/api/v1/events", ViewScope::Queues, list_events},
    {"/api/v1/configuration", ViewScope::Queues, show_configuration},
});

// Of the routes that need no full view, only the event list names namespaces. The others show totals.
NamespaceNames namespaces_in_reply(const Sources& sources, const BrowseRoute& route) {
  if (route.scope == ViewScope::Full) return namespaces_in(sources.view(route.scope));
  return route.answer == list_events ? namespaces_in(sources.events->read_all().records) : NamespaceNames();
}

http::Response answer_browse_request(const Sources& sources, const std::shared_ptr<ReplyThreads>& threads,
                                     const BrowseRoute& route, const http::Call& call, const Viewer& viewer) {
  const auto visible = viewer.visible_among([&] { return namespaces_in_reply(sources, route); });
  if (!visible) return visible.error();
  const ViewPtr view = sources.view(route.scope);
  if (auto refusal = refusal_unless_ready(view)) return std::move(*refusal);
  return threads->views.run([&] {
    BrowseRequest request(call, sources, visible_part(view, route.scope, viewer, *visible), viewer, *visible);
    return request.reply(route.answer(request));
  });
}

}  // namespace

void add_routes(const Sources& sources, const std::shared_ptr<ReplyThreads>& threads, GuardedRouter& router) {
  const http::Headers headers = {{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}};
  for (const BrowseRoute& route : kBrowseRoutes) {
    router.add(
        {"GET", std::string(route.pattern), headers, std::bind_front(answer_browse_request, sources, threads, route)});
  }
  router.add(
      {"POST", "/api/v1/configuration/review", headers, [threads](const http::Call& call, const Viewer& /*viewer*/) {
         return threads->files.run([&] { return review_configuration(call); });
       }});
  router.add({"POST", std::string(kPreviewPath), headers,
              [sources, threads](const http::Call& call, const Viewer& /*viewer*/) {
                return preview_configuration(sources, threads->files, call);
              }});
}

}  // namespace alicorn::api::browse
