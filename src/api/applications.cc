#include "api/applications.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/json_stream.h"
#include "api/pods.h"
#include "http/text.h"
#include "model/rule_outcomes.h"

namespace alicorn::api {
namespace {

// The rows belong to a view, which whoever streams them must keep alive.
using Applications = std::vector<const ApplicationRow*>;

constexpr auto kLiveStatuses =
    std::to_array<std::string_view>({"new", "accepted", "running", "completing", "failing", "resuming"});

json::array state_log(const ApplicationRow& application) {
  json::array log;
  for (const auto& [at, state] : application.history) {
    if (state == ApplicationState::New) continue;  // New is the initial state, and not a transition.
    log.emplace_back(Fields().always("time", at).always("applicationState", name_of(state)).take());
  }
  return log;
}

json::array placeholder_data(const ApplicationRow& application) {
  json::array data;
  if (!application.gang) return data;
  for (const TaskGroupRow& group : application.gang->groups) {
    if (group.count == 0) continue;
    data.emplace_back(Fields()
                          .always("taskGroupName", group.name)
                          .always("count", group.count)
                          .unless_empty("minResource", group.size)
                          .unless_empty("replaced", group.replaced)
                          .unless_empty("timedout", group.timed_out)
                          .take());
  }
  return data;
}

json::object seconds_by_instance_type(const ResourceSeconds& seconds) {
  Fields fields;
  for (const auto& [instance_type, amounts] : seconds) fields.always(instance_type, amounts);
  return fields.take();
}

json::object resource_history_json(const ResourceHistory& history) {
  return Fields()
      .unless_empty("resourceUsage", seconds_by_instance_type(history.usage))
      .unless_empty("preemptedResource", seconds_by_instance_type(history.preempted))
      .unless_empty("placeholderResource", seconds_by_instance_type(history.placeholders))
      .take();
}

// YuniKorn's clients match on its words, whatever kept the rules from matching.
std::string rejected_message(const ApplicationRow& application) {
  return no_rule_matched(application.placement) ? "application rejected: no placement rule matched"
                                                : application.rejection;
}

JsonStream application_stream(const ViewPtr& view, const ApplicationRow& application) {
  const std::vector<std::string> reservations = reservations_among(*view, application.pods);
  const auto started_ms = std::chrono::floor<std::chrono::milliseconds>(application.started.value_or(Instant()));
  Fields fields;
  fields.always("applicationID", application.id)
      .unless_empty("usedResource", application.used)
      .unless_empty("maxUsedResource", application.peak)
      .unless_empty("pendingResource", application.pending)
      .always("partition", kDefaultPartition)
      .always("queueName", application.queue)
      .unless_empty("submissionTime", application.submitted)
      .unless_empty("finishedTime", application.finished.value_or(Instant()))
      .always("applicationState", name_of(application.state))
      .unless_empty("user", application.user.name)
      .unless_empty("groups", application.user.groups)
      .unless_empty("rejectedMessage", rejected_message(application))
      .unless_empty("stateLog", state_log(application))
      .unless_empty("placeholderData", placeholder_data(application))
      .unless_empty("hasReserved", !reservations.empty())
      .unless_empty("reservations", reservations)
      .unless_empty("maxRequestPriority", application.priority)
      .unless_empty("startTime", started_ms.time_since_epoch().count())
      .always("resourceHistory", resource_history_json(application.resource_history));
  return stream_object(fields.take(),
                       {requests_among(view, application.pods), allocations_among(view, application.pods)});
}

JsonStream applications_stream(const ViewPtr& view, Applications applications) {
  return stream_each(std::move(applications),
                     [view](const ApplicationRow* application) { return application_stream(view, *application); });
}

http::Response application_list(const ViewPtr& view, Applications applications) {
  return json_response(applications_stream(view, std::move(applications)));
}

http::Response ended_list(const ViewPtr& view, const std::vector<std::shared_ptr<const ApplicationRow>>& rows) {
  Applications ended;
  for (const auto& row : rows) ended.push_back(row.get());
  return application_list(view, std::move(ended));
}

http::Response list_by_status(const Query& query, Applications live) {
  const std::string* status = find_value(query.call.query, "status");
  if (status == nullptr || status->empty()) return application_list(query.view, std::move(live));
  if (std::ranges::find(kLiveStatuses, lower_case(*status)) == kLiveStatuses.end()) {
    return error_response(http::Status::BadRequest,
                          fmt::format("Unknown status \"{}\": use one of {}", *status, fmt::join(kLiveStatuses, ", ")));
  }
  std::erase_if(live, [&](const ApplicationRow* application) {
    return !http::equal_ignoring_case(name_of(application->state), *status);
  });
  return application_list(query.view, std::move(live));
}

// Looks for the application in `queue`, or in every queue if that is null.
http::Response live_application(const Query& query, const QueueRow* queue) {
  const std::string& id = query.path_value("application");
  const std::vector<ApplicationRow>& live = query.view->applications;
  const auto found = std::ranges::lower_bound(live, id, {}, &ApplicationRow::id);
  if (found == live.end() || found->id != id || (queue != nullptr && found->queue != queue->path)) {
    return error_response(http::Status::NotFound, "Application not found");
  }
  return json_response(application_stream(query.view, *found));
}

}  // namespace

ListField all_applications(const ViewPtr& view) {
  Applications all;
  all.reserve(view->applications.size() + view->finished.size() + view->rejected.size());
  for (const ApplicationRow& application : view->applications) all.push_back(&application);
  for (const auto& application : view->finished) all.push_back(application.get());
  for (const auto& application : view->rejected) all.push_back(application.get());
  const std::size_t size = all.size();
  return {"applications", size, applications_stream(view, std::move(all))};
}

http::Response get_applications(const Query& query) {
  const std::string state = lower_case(query.path_value("state"));
  if (state == "completed") return ended_list(query.view, query.view->finished);
  if (state == "rejected") return ended_list(query.view, query.view->rejected);
  if (state != "active") {
    return error_response(http::Status::BadRequest,
                          fmt::format("Unknown application state \"{}\": use active, rejected or completed", state));
  }
  Applications live;
  for (const ApplicationRow& application : query.view->applications) live.push_back(&application);
  return list_by_status(query, std::move(live));
}

http::Response get_application(const Query& query) { return live_application(query, nullptr); }

http::Response get_queue_applications(const Query& query) {
  const auto queue = query.queue();
  if (!queue) return queue.error();
  Applications live;
  for (const RowIndex application : (*queue)->applications) live.push_back(&query.view->applications[application]);

  const std::string* state = find_value(query.call.path, "state");
  if (state == nullptr) return application_list(query.view, std::move(live));
  if (lower_case(*state) == "active") return list_by_status(query, std::move(live));
  return error_response(http::Status::BadRequest,
                        fmt::format("A queue lists no \"{}\" applications: use active", *state));
}

http::Response get_queue_application(const Query& query) {
  const auto queue = query.queue();
  return queue ? live_application(query, *queue) : queue.error();
}

}  // namespace alicorn::api
