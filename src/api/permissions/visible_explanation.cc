#include "api/permissions/visible_explanation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace alicorn::api {
namespace {

void hide_other_holders(Holders& holders, const VisibleNamespaces& namespaces) {
  for (HeldBy& holder : std::exchange(holders.named, {})) {
    const bool is_shown = holder.is_foreign || namespaces.show(holder.namespace_name);
    (is_shown ? holders.named : holders.others).push_back(std::move(holder));
  }
}

void hide_other_victims(std::vector<Victim>& victims, const VisibleNamespaces& namespaces) {
  std::map<std::string, std::size_t> by_queue;
  for (Victim& victim : std::exchange(victims, {})) {
    if (namespaces.show(victim.namespace_name)) {
      victims.push_back(std::move(victim));
    } else {
      ++by_queue[victim.queue];
    }
  }
  for (const auto& [queue, count] : by_queue) {
    victims.push_back(
        {.title = fmt::format("{} {} in {}", count, count == 1 ? "pod" : "pods", queue.empty() ? "no queue" : queue)});
  }
}

}  // namespace

NamespaceNames namespaces_in(const PodExplanation& pod) {
  NamespaceNames names = {pod.namespace_name};
  for (const HeldBy& holder : pod.holders.named) {
    if (!holder.is_foreign) names.insert(holder.namespace_name);
  }
  if (pod.preemption) {
    for (const Victim& victim : pod.preemption->victims) names.insert(victim.namespace_name);
  }
  for (const PodExplanation& placeholder : pod.placeholders) names.merge(namespaces_in(placeholder));
  return names;
}

NamespaceNames namespaces_in(const ApplicationExplanation& application) {
  NamespaceNames names = {application.namespace_name};
  for (const ApplicationExplanation::Waiting& kind : application.waiting) names.merge(namespaces_in(kind.first));
  return names;
}

void hide_others(PodExplanation& pod, const VisibleNamespaces& namespaces) {
  hide_other_holders(pod.holders, namespaces);
  if (std::ranges::find(pod.holders.named, pod.turn_of, &HeldBy::application) == pod.holders.named.end()) {
    pod.turn_of.clear();
  }
  if (pod.preemption) hide_other_victims(pod.preemption->victims, namespaces);
  for (PodExplanation& placeholder : pod.placeholders) hide_others(placeholder, namespaces);
}

void hide_others(ApplicationExplanation& application, const VisibleNamespaces& namespaces) {
  // Until they are admitted, the pods of several namespaces may give the same ID.
  std::erase_if(application.waiting, [&](const auto& kind) { return !namespaces.show(kind.first.namespace_name); });
  for (ApplicationExplanation::Waiting& kind : application.waiting) hide_others(kind.first, namespaces);
}

}  // namespace alicorn::api
