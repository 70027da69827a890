#include "engine/report/ignored_input.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "engine/commit/events.h"

namespace alicorn::engine {
namespace {

using Warnings = std::vector<std::string>;

Warnings added_to(const Warnings* before, Warnings warnings) {
  if (before != nullptr)
    std::erase_if(warnings, [&](const std::string& warning) { return std::ranges::count(*before, warning) != 0; });
  return warnings;
}

void warn_of_job(const PodSpec& pod, const Warnings& warnings, Instant now, Effects& out) {
  for (const std::string& warning : warnings) {
    out.emplace_back(pod_event(pod, EventType::Warning, "Scheduling",
                               fmt::format("On the Job {}: {}", pod.membership->job, warning), now));
  }
}

}  // namespace

void warn_of_ignored_input(const NamespaceSpec& space, const State& state, Effects& out) {
  const NamespaceSpec* before = state.namespaces().find(space.name);
  for (const std::string& warning : added_to(before != nullptr ? &before->warnings : nullptr, space.warnings)) {
    out.emplace_back(PostEvent{.regarding = {.kind = "Namespace", .name = space.name, .uid = space.uid},
                               .type = EventType::Warning,
                               .reason = "InvalidAnnotation",
                               .note = warning,
                               .at = state.now()});
  }
}

void warn_of_ignored_input(const PodSpec& pod, const PodSpec* before, const State& state, Effects& out) {
  if (!pod.node_name.empty()) return;
  const Warnings* told = before != nullptr ? &before->membership->warnings : nullptr;
  for (const std::string& warning : added_to(told, pod.membership->warnings))
    out.emplace_back(pod_event(pod, EventType::Warning, "Scheduling", warning, state.now()));
  if (before != nullptr) return;

  if (const JobSpec* job = pod.ours ? state.run_limits().job_of(pod) : nullptr)
    warn_of_job(pod, job->warnings, state.now(), out);
  if (state.configuration() && !state.configuration()->settings.gangs) return;
  for (const std::string& warning : pod.membership->gang_warnings)
    out.emplace_back(gang_event(pod, EventType::Warning, "TaskGroupsError", warning, state.now()));
}

void warn_of_ignored_input(const JobSpec& job, const State& state, Effects& out) {
  const JobSpec* before = state.group_objects().find_job(job.namespace_name, job.name);
  const Warnings added = added_to(before != nullptr ? &before->warnings : nullptr, job.warnings);
  if (added.empty()) return;
  for (const Pod* pod : state.run_limits().pods_of_job(job.namespace_name, job.name)) {
    if (pod->spec->ours && pod->spec->node_name.empty()) warn_of_job(*pod->spec, added, state.now(), out);
  }
}

}  // namespace alicorn::engine
