#include "harness/view_text.h"

#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <utility>

#include "harness/scenario_words.h"

namespace alicorn::test {
namespace {

std::string describe(const ClusterView& view, const PodRow& pod) {
  std::string text = label_of(*pod.spec);
  if (pod.node)
    text += " is on " + view.nodes[*pod.node].spec->name + (pod.took_over ? ", in a placeholder's stead" : "");
  if (!pod.nomination) return pod.node ? text : text + " has no nomination";
  const std::array kinds = {" holds ", " preempts on ", " swaps on "};
  text += kinds.at(std::to_underlying(pod.nomination->kind));
  text += pod.nomination->node ? view.nodes[*pod.nomination->node].spec->name : "quota";
  if (const std::optional<ExpectedEnd> start = pod.nomination->planned_start) {
    text += ", to start in " + format_duration(std::max(start->at - view.now, Duration()));
    if (start->basis == TimeBasis::Guesses) text += " by guesses";
  }
  if (pod.nomination->stalled) text += ", stalled";
  for (const PodSpecPtr& victim : pod.nomination->victims) text += ", awaits " + label_of(*victim);
  return text;
}

Words describe_usage(const ClusterView& view) {
  Words lines;
  for (MeterRow meter : view.meters) {
    lines.push_back(fmt::format("{} in {}: {} core-seconds over {}", meter.user, meter.queue,
                                meter.resource_seconds[kVcore] / 1000, format_duration(view.now - meter.since)));
  }
  for (const ApplicationRow& application : view.applications) {
    const auto add = [&](std::string_view kind, const ResourceSeconds& seconds) {
      for (const auto& [type, sum] : seconds)
        lines.push_back(fmt::format("{} {} on {}: {}", application.id, kind, type, spell(sum)));
    };
    add("usage", application.resource_history.usage);
    add("preempted", application.resource_history.preempted);
    add("placeholders", application.resource_history.placeholders);
  }
  return lines;
}

std::string describe(const QueueRow& queue) {
  std::string text = fmt::format("{} uses {}", queue.path, spell(queue.used));
  if (queue.parent && !queue.quota.max.empty()) text += ", max " + spell(queue.quota.max);
  if (!queue.quota.guaranteed.empty()) text += ", guaranteed " + spell(queue.quota.guaranteed);
  if (queue.quota.max_applications != 0) text += fmt::format(", {} applications", queue.quota.max_applications);
  return text + (queue.is_managed ? "" : ", dynamic") + (queue.draining ? ", draining" : "");
}

std::string describe(const ApplicationRow& application) {
  std::string text = fmt::format("{} is {}", application.id, name_of(application.state));
  if (!application.queue.empty()) text += " in " + application.queue;
  if (!application.charged_group.empty()) text += ", charged to " + application.charged_group;
  if (!application.gang) return text;
  for (const TaskGroupRow& group : application.gang->groups) {
    text += fmt::format("; {}: {} made, {} replaced, {} timed out", group.name, group.count, group.replaced,
                        group.timed_out);
  }
  return text;
}

std::string describe(const PodGroupRow& group, Instant now) {
  std::string text = fmt::format("{} is {}: minimum {}, {} placed, {} waiting", group.name, name_of(group.phase),
                                 group.minimum, group.placed, group.waiting);
  if (group.succeeded != 0) text += fmt::format(", {} succeeded", group.succeeded);
  if (!group.kept_quota.empty()) text += "; keeps quota " + spell(group.kept_quota);
  for (const auto& [node, size] : group.kept_room) text += fmt::format("; keeps {} on {}", spell(size), node);
  return group.release_at ? text + "; released in " + format_duration(*group.release_at - now) : text;
}

std::vector<std::pair<std::string, std::string>> waits_in(const ClusterView& view) {
  std::vector<std::pair<std::string, std::string>> waits;
  for (const PodRow& pod : view.pods) {
    if (pod.wait) waits.emplace_back(label_of(*pod.spec), view.waits[*pod.wait].message);
  }
  return waits;
}

void describe_groups(const ClusterView& view, const std::function<void(const std::string&, std::string)>& add) {
  for (const ApplicationRow& application : view.applications) {
    if (application.pod_group) add(application.id, describe(*application.pod_group, view.now));
  }
}

}  // namespace

std::string describe_record(const Record& record) {
  const std::array types = {"", "request", "app", "node", "queue", "usage"};
  const std::array changes = {"note", "set", "add", "remove"};
  return fmt::format("{} {} {} {}{}", types.at(std::to_underlying(record.type)), record.object.view(),
                     changes.at(std::to_underlying(record.change)), std::to_underlying(record.detail),
                     record.message.empty() ? "" : ": " + record.message.string());
}

void describe_each(const std::string& kind, const ClusterView& view,
                   const std::function<void(const std::string&, std::string)>& add) {
  if (kind == "queues") {
    for (const QueueRow& queue : view.queues) add(queue.path, describe(queue));
  } else if (kind == "apps") {
    for (const ApplicationRow& application : view.applications) add(application.id, describe(application));
    for (const auto& application : view.finished) add(application->id, describe(*application));
    for (const auto& application : view.rejected) add(application->id, describe(*application));
  } else if (kind == "groups") {
    describe_groups(view, add);
  } else if (kind == "nodes") {
    for (const NodeRow& node : view.nodes) add(node.spec->name, node.spec->name + " has free " + spell(node.free));
  } else if (kind == "waits") {
    for (const auto& [name, message] : waits_in(view)) add(name, fmt::format("wait {}: {}", name, message));
  } else if (kind == "pods") {
    for (const PodRow& pod : view.pods) add(label_of(*pod.spec), describe(view, pod));
  } else if (kind == "usage") {
    for (const std::string& line : describe_usage(view)) add("", line);
  } else {
    throw std::invalid_argument("cannot show " + kind);
  }
}

}  // namespace alicorn::test
