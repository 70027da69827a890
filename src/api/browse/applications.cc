#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "api/application_parts.h"
#include "api/browse/answers.h"
#include "api/browse/application_filter.h"
#include "api/browse/endings.h"

namespace alicorn::api::browse {
namespace {

// Returns one run for each application ID: the live one, or else the one that awaits admission, or else the last to
// end.
std::vector<const ApplicationRow*> latest_runs(const ClusterView& view) {
  absl::flat_hash_map<std::string_view, const ApplicationRow*> by_id;
  for (const auto* archive : {&view.rejected, &view.finished}) {
    for (const auto& row : *archive) {
      const ApplicationRow*& latest = by_id[row->id];
      if (latest == nullptr || latest->finished <= row->finished) latest = row.get();
    }
  }
  for (const ApplicationRow& row : view.unadmitted) by_id[row.id] = &row;
  for (const ApplicationRow& row : view.applications) by_id[row.id] = &row;
  std::vector<const ApplicationRow*> runs;
  runs.reserve(by_id.size());
  for (const auto& [id, row] : by_id) runs.push_back(row);
  return runs;
}

std::vector<const ApplicationRow*> all_runs(const ClusterView& view) {
  std::vector<const ApplicationRow*> runs = latest_runs(view);
  std::erase_if(runs,
                [](const ApplicationRow* run) { return run->finished && run->state != ApplicationState::Rejected; });
  for (const auto& run : view.finished) runs.push_back(run.get());
  return runs;
}

// Applications of lower rank come first.
std::int64_t rank_of(const ApplicationRow& application, std::string_view sort) {
  if (sort == "id") return 0;
  if (sort == "start") {
    const auto& estimate = application.estimate;
    return (estimate && estimate->start ? estimate->start->at : kNever).time_since_epoch().count();
  }
  if (sort == "waiting") return -static_cast<std::int64_t>(application.waiting_pods);
  if (sort == "running") return -amount_in(application.used, kPods);
  const std::int64_t submitted = application.submitted.time_since_epoch().count();
  return sort == "oldest" ? submitted : -submitted;
}

// If a cause is given, the reason is that of a pod which waits for it.
std::string_view reason_of(const ClusterView& view, const ApplicationRow& application, std::optional<Cause> cause) {
  for (const RowIndex pod : application.pods) {
    const std::optional<RowIndex>& wait = view.pods[pod].wait;
    if (wait && (!cause || view.waits[*wait].cause == *cause)) return view.waits[*wait].message;
  }
  for (const UnadmittedPod& pod : application.unadmitted) {
    if (!cause || pod.cause == *cause) return pod.why;
  }
  return application.rejection;
}

// A dynamic queue is made when an application is admitted, and goes with its last.
bool has_queue(const ClusterView& view, std::string_view path) {
  return std::ranges::find(view.queues, path, &QueueRow::path) != view.queues.end();
}

json::object application_part(const ClusterView& view, const ApplicationRow& application,
                              std::optional<Cause> cause = std::nullopt) {
  const auto count_pods = [&](bool placeholder, bool placed) {
    return std::ranges::count_if(application.pods, [&](RowIndex pod) {
      return view.pods[pod].spec->membership->placeholder == placeholder && view.pods[pod].node.has_value() == placed;
    });
  };
  return Fields()
      .always("id", application.id)
      .always("state", name_of(application.state))
      .unless_empty("ending", part_if_set(application.ending, ending_part))
      .always("namespace", application.namespace_name)
      .always("user", application.user.name)
      .unless_empty("queue", application.queue)
      .unless_empty("queueIsAbsent", !application.queue.empty() && !has_queue(view, application.queue))
      .always("submitted", rfc3339(application.submitted))
      .unless_empty("started", part_if_set(application.started, rfc3339))
      .unless_empty("finished", part_if_set(application.finished, rfc3339))
      .always("used", application.used)
      .always("pending", application.demand)
      .always("runningPods", count_pods(/*placeholder=*/false, /*placed=*/true))
      .always("waitingPods", application.waiting_pods)
      .always("placeholders", count_pods(/*placeholder=*/true, /*placed=*/true))
      .unless_empty("gangPhase", application.gang ? gang_phase_name(application.gang->phase) : "")
      .unless_empty("podGroup", part_if_set(application.pod_group, brief_pod_group_part))
      .unless_empty("estimate", part_if_set(application.estimate, estimate_part))
      .unless_empty("reason", reason_of(view, application, cause))
      .take();
}

json::object state_change_part(const StateChange& change) {
  return Fields().always("at", rfc3339(change.at)).always("state", name_of(change.state)).take();
}

}  // namespace

const ApplicationRow* find_application(const ClusterView& view, std::string_view id) {
  const auto live = std::ranges::lower_bound(view.applications, id, std::less(), &ApplicationRow::id);
  if (live != view.applications.end() && live->id == id) return &*live;
  const std::vector<const ApplicationRow*> runs = latest_runs(view);
  const auto ended = std::ranges::find(runs, id, &ApplicationRow::id);
  return ended == runs.end() ? nullptr : *ended;
}

json::object refuse_application(BrowseRequest& request, std::string_view id) {
  return request.refuse(http::Status::NotFound,
                        fmt::format("The scheduler knows no application \"{}\". It forgets those that ended before its "
                                    "start, or over three days ago.",
                                    id));
}

json::object list_applications(BrowseRequest& request) {
  const ClusterView& view = request.view();
  const std::string_view sort = request.choice("sort", {"newest", "oldest", "id", "waiting", "running", "start"});
  const ApplicationFilter filter(request);
  std::vector<const ApplicationRow*> rows =
      request.choice("runs", {"latest", "all"}) == "all" ? all_runs(view) : latest_runs(view);
  std::erase_if(rows, [&filter](const ApplicationRow* row) { return !filter.admits(*row); });
  const auto key = [sort](const ApplicationRow* row) {
    const std::size_t place = row->estimate ? row->estimate->place : std::numeric_limits<std::size_t>::max();
    return std::tuple(rank_of(*row, sort), sort == "start" ? place : 0, std::string_view(row->id), row->finished);
  };
  return request.sorted_page(
      std::move(rows), [&key](const auto* a, const auto* b) { return key(a) < key(b); },
      [&](const ApplicationRow* row) { return application_part(view, *row, filter.cause()); });
}

json::object show_application(BrowseRequest& request) {
  const std::string& id = request.path_value("id");
  const ApplicationRow* application = find_application(request.view(), id);
  if (application == nullptr) return refuse_application(request, id);
  return Fields()
      .always("application", application_part(request.view(), *application))
      .always("groups", application->user.groups)
      .always("peak", application->peak)
      .always("timeline", each_part(application->history, state_change_part))
      .unless_empty("gang", part_if_set(application->gang, gang_part))
      .unless_empty("podGroup", part_if_set(application->pod_group, pod_group_part))
      .unless_empty("placement", each_part(application->placement, rule_outcome_part))
      .always("endedPods", ended_pods_part(application->ended_pods))
      .always("preempted", preempted_part(request, *application))
      .always("preemptions", preemptions_part(request, id))
      .take();
}

}  // namespace alicorn::api::browse
