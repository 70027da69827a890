#include "api/permissions/own_rights.h"

#include <utility>

#include "api/json_stream.h"
#include "api/permissions/route_table.h"

namespace alicorn::api {

http::Response get_viewer(const http::Call& /*call*/, const Viewer& viewer) {
  return json_response(Fields()
                           .unless_empty("user", viewer.user)
                           .always("administrator", viewer.is_administrator())
                           .always("listsAllPods", viewer.lists_all_pods)
                           .always("listsNodes", viewer.lists_nodes)
                           .take());
}

http::Response get_route_table(const http::Call& /*call*/, const Viewer& /*viewer*/) {
  json::array rules = each_part(route_table(), [](const RouteRule& rule) {
    return Fields()
        .always("method", rule.method)
        .always("pattern", rule.pattern)
        .always("needs", name_of(rule.needs))
        .take();
  });
  return json_response(Fields().always("items", std::move(rules)).take());
}

}  // namespace alicorn::api
