#include "api/browse/application_filter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "api/browse/answers.h"
#include "api/query.h"
#include "base/queue_path.h"

namespace alicorn::api::browse {
namespace {

// Reads a parameter that names one of an enum's values, up to `last`.
template <typename Enum>
std::optional<Enum> named_value(BrowseRequest& request, std::string_view key, Enum last) {
  const std::string_view given = request.text(key);
  if (given.empty()) return std::nullopt;
  std::vector<std::string_view> names;
  for (std::uint8_t value = 0; value <= std::to_underlying(last); ++value) {
    if (names.emplace_back(name_of(Enum{value})) == given) return Enum{value};
  }
  request.refuse(http::Status::BadRequest,
                 fmt::format("Unknown {} \"{}\": use one of {}.", key, given, fmt::join(names, ", ")));
  return std::nullopt;
}

bool has_failed(const ApplicationRow& application) {
  using enum Outcome;
  if (application.state == ApplicationState::Failing || application.state == ApplicationState::Failed) return true;
  const Outcome outcome = application.ending ? application.ending->outcome : Unknown;
  return outcome == Failed || outcome == OomKilled || outcome == GangFailed;
}

}  // namespace

ApplicationFilter::ApplicationFilter(BrowseRequest& request)
    : view_(request.view()),
      search_(request.search()),
      status_(request.choice("status", {"live", "waiting", "finished", "failed", "rejected"})),
      only_pod_groups_(!request.choice("kind", {"pod-group"}).empty()),
      queue_(lower_case(request.text("queue"))),
      user_(request.text("user")),
      group_(request.text("group")),
      cause_(named_value(request, "cause", Cause::Bind)),
      outcome_(named_value(request, "outcome", Outcome::Unknown)) {}

bool ApplicationFilter::admits(const ApplicationRow& application) const {
  if (cause_ && !application.waiting_by_cause.contains(*cause_)) return false;
  if (outcome_ && (!application.ending || application.ending->outcome != *outcome_)) return false;
  if (only_pod_groups_ && !application.pod_group) return false;
  return has_status(application) && has_owner(application) && is_found(application);
}

bool ApplicationFilter::has_status(const ApplicationRow& application) const {
  using enum ApplicationState;
  const ApplicationState state = application.state;
  if (status_ == "live") return state != Completed && state != Failed && state != Rejected;
  if (status_ == "waiting") return application.waiting_pods != 0;
  if (status_ == "finished") return state == Completed || state == Failed;
  if (status_ == "failed") return has_failed(application);
  return status_ != "rejected" || state == Rejected;
}

bool ApplicationFilter::has_owner(const ApplicationRow& application) const {
  const std::vector<std::string>& groups = application.user.groups;
  const bool in_group = application.charged_group == group_ || std::ranges::find(groups, group_) != groups.end();
  // Waiting pods whose queue is not known count in root.
  const std::string_view queue =
      application.queue.empty() && application.waiting_pods != 0 ? kRootQueue : std::string_view(application.queue);
  return (queue_.empty() || is_path_within(queue, queue_)) && (user_.empty() || application.user.name == user_) &&
         (group_.empty() || in_group);
}

bool ApplicationFilter::is_found(const ApplicationRow& application) const {
  if (search_.empty()) return true;
  const std::string prefix = application.namespace_name + "/";
  const std::string full_id = prefix + application.id;
  const std::string_view outcome = application.ending ? name_of(application.ending->outcome) : "";
  const auto has_pod = [&](const std::string& name) {
    return search_.finds(
        {full_id, application.queue, application.user.name, name_of(application.state), outcome, prefix + name});
  };
  const auto has_ended_pod = [&](const EndedPod& pod) { return has_pod(pod.ending.pod); };
  return has_pod(application.first_pod) || (application.ending && has_pod(application.ending->pod)) ||
         std::ranges::any_of(application.pods, [&](RowIndex pod) { return has_pod(view_.pods[pod].spec->name); }) ||
         std::ranges::any_of(application.unadmitted, [&](const auto& pod) { return has_pod(pod.spec->name); }) ||
         std::ranges::any_of(application.ended_pods.latest, has_ended_pod) ||
         std::ranges::any_of(application.ended_pods.preempted, has_ended_pod);
}

}  // namespace alicorn::api::browse
