#include "api/permissions/visible_explanation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace alicorn::api {
namespace {

void hide_other_holders(Holders& holders, const VisibleNamespaces& namespaces) {
  const auto is_hidden = [&](const HeldBy& holder) {
    return !holder.namespace_name.empty() && !namespaces.show(holder.namespace_name);
  };
  std::map<std::string, HeldBy> by_queue;
  for (const HeldBy& part : std::exchange(holders.sums, {})) {
    if (!is_hidden(part)) continue;
    HeldBy& sum = by_queue.try_emplace(part.queue, HeldBy{.queue = part.queue}).first->second;
    for (const auto& [name, amount] : part.used) sum.used[name] = saturating_add(sum.used[name], amount);
    sum.weight = saturating_add(sum.weight, part.weight);
  }
  std::erase_if(holders.largest, is_hidden);
  for (auto& [queue, sum] : by_queue) holders.largest.push_back(std::move(sum));
  std::ranges::stable_sort(holders.largest, std::greater(), &HeldBy::weight);
  holders.largest.resize(std::min(holders.largest.size(), Holders::kMostNamed));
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
  for (const HeldBy& holder : pod.holders.sums) names.insert(holder.namespace_name);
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
  if (std::ranges::find(pod.holders.largest, pod.turn_of, &HeldBy::application) == pod.holders.largest.end()) {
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
