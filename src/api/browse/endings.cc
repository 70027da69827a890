#include "api/browse/endings.h"

#include <cstddef>
#include <ranges>
#include <string>
#include <utility>

#include "base/limits.h"
#include "model/record.h"

namespace alicorn::api::browse {
namespace {

json::object ended_pod_part(const EndedPod& pod) {
  return Fields()
      .always("name", pod.ending.pod)
      .always("at", rfc3339(pod.at))
      .always("outcome", name_of(pod.ending.outcome))
      .unless_empty("detail", pod.ending.detail)
      .take();
}

// The viewer is told as much of the preemptor as the event of that preemption would tell them.
EndedPod as_visible(const BrowseRequest& request, const ApplicationRow& application, EndedPod pod) {
  const std::optional<Record> record = request.visible(
      {.namespace_name = application.namespace_name, .created = application.created, .preemption = pod.preemption});
  if (record) pod.ending.detail = record->preemption->why;
  return pod;
}

}  // namespace

json::object ending_part(const Ending& ending) {
  return Fields().always("outcome", name_of(ending.outcome)).always("text", describe(ending)).take();
}

json::object ended_pods_part(const EndedPods& pods) {
  json::object counts;
  for (const auto& [outcome, count] : pods.counts) counts[name_of(outcome)] = count;
  json::array latest;
  for (const EndedPod& pod : std::views::reverse(pods.latest)) latest.emplace_back(ended_pod_part(pod));
  return Fields().always("counts", std::move(counts)).always("items", std::move(latest)).take();
}

json::object preempted_part(const BrowseRequest& request, const ApplicationRow& application) {
  std::size_t total = 0;
  json::array latest;
  const auto add = [&](const ApplicationRow& run) {
    total += run.ended_pods.preemptions;
    for (const EndedPod& pod : std::views::reverse(run.ended_pods.preempted)) {
      if (latest.size() < limits::kPreemptionsKept) latest.emplace_back(ended_pod_part(as_visible(request, run, pod)));
    }
  };
  add(application);
  for (const auto& run : std::views::reverse(request.view().finished)) {
    if (run.get() != &application && run->id == application.id && run->namespace_name == application.namespace_name)
      add(*run);
  }
  return Fields().always("total", total).always("items", std::move(latest)).take();
}

}  // namespace alicorn::api::browse
