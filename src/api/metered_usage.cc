#include "api/metered_usage.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "api/json_stream.h"

namespace alicorn::api {

http::Response get_metered_usage(const Query& query) {
  const std::string* asked = find_value(query.call.query, "by");
  const std::string by = asked == nullptr || asked->empty() ? "queue" : lower_case(*asked);
  if (by != "queue" && by != "user") {
    return error_response(http::Status::BadRequest, fmt::format("Unknown by \"{}\": use queue or user", by));
  }

  const ClusterView& view = *query.view;
  Instant from = kNever;
  std::map<std::string_view, SortedMap<double>> sums;
  for (const MeterRow& meter : view.meters) {
    if (by == "user" && meter.user.empty()) continue;  // The user is forgotten, or hidden from the viewer.
    from = std::min(from, meter.since);
    SortedMap<double>& sum = sums[by == "queue" ? meter.queue : meter.user];
    for (const auto& [resource, seconds] : meter.resource_seconds) sum[resource] += seconds;
  }
  json::array rows;
  rows.reserve(sums.size());
  for (const auto& [name, sum] : sums) {
    rows.emplace_back(Fields().always("name", name).always("resourceSeconds", sum).take());
  }
  return json_response(Fields()
                           .always("by", by)
                           .always("from", rfc3339(sums.empty() ? view.started : from))
                           .always("to", rfc3339(view.now))
                           .always("started", rfc3339(view.started))
                           .always("rows", std::move(rows))
                           .take());
}

}  // namespace alicorn::api
