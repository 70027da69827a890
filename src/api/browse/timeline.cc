#include "api/browse/timeline.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "api/browse/answers.h"
#include "api/browse/node_devices.h"
#include "api/browse/node_domains.h"
#include "api/browse/node_search.h"
#include "api/browse/timeline_bars.h"
#include "model/node_state.h"

namespace alicorn::api::browse {
namespace {

constexpr std::size_t kMostUpcomingJobs = 4;
// In the order of their enum.
constexpr auto kBarKinds =
    std::to_array<std::string_view>({"running", "backfilled", "placeholders", "planned", "foreign", "hidden"});

// One node, or one domain.
struct TimelineRow {
  std::string name;
  std::string domain;  // Of a node.
  std::vector<RowIndex> nodes;
};

std::vector<TimelineRow> timeline_rows(BrowseRequest& request) {
  const ClusterView& view = request.view();
  const std::vector<RowIndex> found = nodes_found(request);
  std::vector<TimelineRow> rows;
  if (const std::string_view level = request.text("level"); !level.empty()) {
    for (NodeDomain& domain : domains_of(view, found, level))
      rows.push_back({.name = std::move(domain.name), .nodes = std::move(domain.nodes)});
    return rows;
  }
  for (const NodeDomain& domain : domains_of(view, found, default_level_of(view))) {
    for (const RowIndex node : domain.nodes) rows.push_back({view.nodes[node].spec->name, domain.name, {node}});
  }
  return rows;
}

// GPUs, where there are any, are what jobs wait for.
std::string_view default_resource_of(const ClusterView& view, const TimelineRow& row) {
  for (const RowIndex node : row.nodes) {
    if (const std::string_view gpus = gpu_resource_of(view.nodes[node]); !gpus.empty()) return gpus;
  }
  return kVcore;
}

template <typename Time>
json::value expected_time_part(const std::optional<Time>& time) {
  return part_if_set(time, [](const Time& known) {
    return Fields().always("at", rfc3339(known.at)).always("basis", name_of(known.basis)).take();
  });
}

json::object bar_part(const ClusterView& view, const TimelineBar& bar) {
  Fields fields;
  fields.always("kind", kBarKinds.at(std::to_underlying(bar.kind)))
      .always("applications", bar.applications)
      .always("pods", bar.pods)
      .always("amount", bar.amount)
      .unless_empty("start", expected_time_part(bar.start))
      .unless_empty("end", expected_time_part(bar.end));
  if (bar.application) fields.always("application", view.applications[*bar.application].id);
  return fields.take();
}

json::object timeline_row_part(const BrowseRequest& request, const TimelineRow& row) {
  const ClusterView& view = request.view();
  const std::string_view asked = request.text("resource");
  const std::string_view resource = asked.empty() ? default_resource_of(view, row) : asked;
  Amount capacity = 0;
  std::size_t faulty = 0;
  for (const RowIndex node : row.nodes) {
    capacity = saturating_add(capacity, amount_in(view.nodes[node].spec->capacity, resource));
    if (state_of(view.nodes[node]).has_fault()) ++faulty;
  }
  const bool is_node = request.text("level").empty();
  return Fields()
      .always("name", row.name)
      .unless_empty("domain", row.domain)
      .always("nodes", row.nodes.size())
      .always("faultyNodes", faulty)
      .always("states", is_node ? describe(state_of(view.nodes[row.nodes.front()])) : std::vector<std::string>())
      .always("resource", resource)
      .always("capacity", capacity)
      .always("bars", each_part(bars_on(view, row.nodes, resource, request.text("application")),
                                [&view](const TimelineBar& bar) { return bar_part(view, bar); }))
      .take();
}

struct UpcomingJob {
  const ApplicationRow* application;
  bool holds_nodes = false;
  std::optional<ExpectedStart> start;
  std::optional<Duration> run_limit;  // The longest among its waiting pods, if each has one.
};

UpcomingJob upcoming_job_of(const ClusterView& view, const ApplicationRow& application, const StartOrWhyNot& told) {
  UpcomingJob job = {.application = &application, .run_limit = Duration::zero()};
  for (const RowIndex index : application.pods) {
    const PodRow& pod = view.pods[index];
    if (pod.node) continue;
    if (pod.nomination && pod.nomination->node && pod.nomination->kind == NominationKind::Hold) {
      job.holds_nodes = true;
      job.start = planned_start_of(pod, view.now);
    }
    if (!pod.spec->membership->placeholder)
      job.run_limit = job.run_limit && pod.run_limit ? std::max(job.run_limit, pod.run_limit) : std::nullopt;
  }
  // The forecast also knows of the jobs ahead, and of preemption. Where both agree, the hold's basis is
  // the more exact, since it rests only on the pods in the way.
  if (told && (!job.start || std::chrono::abs(told->at - job.start->at) >= std::chrono::seconds(1))) job.start = *told;
  return job;
}

json::object upcoming_job_part(const UpcomingJob& job) {
  const ApplicationRow& application = *job.application;
  std::optional<ExpectedEnd> end;
  if (job.start && job.run_limit > Duration::zero()) end = {job.start->at + *job.run_limit, job.start->basis};
  return Fields()
      .always("application", application.id)
      .always("submitted", rfc3339(application.submitted))
      .always("pending", application.demand)
      .always("isGang", application.gang || application.pod_group)
      .always("holdsNodes", job.holds_nodes)
      .unless_empty("start", expected_time_part(job.start))
      .unless_empty("end", expected_time_part(end))
      .take();
}

// The job `lit`, those that hold nodes, and then those that start soonest.
json::object upcoming_part(const ClusterView& view, std::string_view lit) {
  std::vector<UpcomingJob> jobs;
  for (const ApplicationRow& application : view.applications) {
    if (application.estimate) jobs.push_back(upcoming_job_of(view, application, application.estimate->start));
  }
  for (const ApplicationRow& application : view.unadmitted) jobs.push_back({.application = &application});
  const std::size_t total = jobs.size();
  const auto shown = std::ranges::next(jobs.begin(), kMostUpcomingJobs, jobs.end());
  std::ranges::partial_sort(jobs, shown, {}, [lit](const UpcomingJob& job) {
    return std::tuple(job.application->id != lit, !job.holds_nodes, job.start ? job.start->at : kNever,
                      std::string_view(job.application->id));
  });
  jobs.erase(shown, jobs.end());
  return Fields().always("total", total).always("items", each_part(jobs, upcoming_job_part)).take();
}

}  // namespace

json::object show_timeline(BrowseRequest& request) {
  const ClusterView& view = request.view();
  std::vector<TimelineRow> rows = timeline_rows(request);
  if (request.choice("show", {"all", "held"}) == "held") {
    const auto is_held = [&view](RowIndex node) { return !view.nodes[node].nominees.empty(); };
    std::erase_if(rows, [&](const TimelineRow& row) { return std::ranges::none_of(row.nodes, is_held); });
  }
  const ApplicationNodes lit = nodes_of_application(request);
  std::ranges::stable_partition(rows, [&lit](const TimelineRow& row) {
    return std::ranges::any_of(row.nodes, [&lit](RowIndex node) { return lit.contains(node); });
  });
  json::object answer =
      request.page(std::move(rows), [&request](const TimelineRow& row) { return timeline_row_part(request, row); });
  answer["now"] = rfc3339(view.now);
  answer["level"] = request.text("level");
  answer["levels"] = to_json(view.configuration->settings.topology_levels);
  answer["resources"] = node_resources_part(view);
  answer["waiting"] = upcoming_part(view, request.text("application"));
  return answer;
}

}  // namespace alicorn::api::browse
