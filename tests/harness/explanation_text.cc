#include "harness/explanation_text.h"

#include <fmt/format.h>

#include "harness/scenario_words.h"

namespace alicorn::test {
namespace {

void add_outcomes(const std::vector<RuleOutcome>& placement, Words& lines) {
  for (const auto& [rule, outcome] : placement) lines.push_back(fmt::format("rule {}: {}", rule, outcome));
}

void add_nodes(const NodesInTheWay& nodes, Words& lines) {
  if (const auto& miss = nodes.nearest_miss) {
    lines.push_back(fmt::format("nearest: {} lacks {}{}", miss->node, spell(miss->lacking),
                                miss->reason.empty() ? "" : ", " + miss->reason));
  }
  if (!nodes.reserved.empty()) lines.push_back("reserved: " + nodes.reserved);
}

std::string line_of(const HeldBy& holder) {
  std::string line = "holder: " + (holder.is_foreign ? "other schedulers" : holder.application);
  if (!holder.is_foreign && holder.application.empty())
    line += fmt::format("{} in {}", holder.applications, holder.queue.empty() ? "other queues" : holder.queue);
  if (!holder.used.empty()) line += " with " + spell(holder.used);
  if (!holder.placeholders.empty()) line += ", placeholders " + spell(holder.placeholders);
  return holder.held.empty() ? line : line + ", holding " + spell(holder.held);
}

void add_preemption(const PreemptionExplanation& preemption, Instant now, Words& lines) {
  if (preemption.status == PreemptionStatus::NoUse) return;
  lines.push_back(fmt::format("{}: {}", name_of(preemption.status), preemption.text));
  if (preemption.at) lines.back() += " In " + format_duration(*preemption.at - now) + ".";
  for (const Victim& victim : preemption.victims) lines.push_back("victim: " + victim.title);
}

}  // namespace

Words lines_of(const PodExplanation& explanation, Instant now) {
  Words lines = {fmt::format("{}: {}", name_of(explanation.cause), explanation.summary)};
  if (const auto& limit = explanation.limit) {
    lines.push_back(fmt::format("limit: {} {} in {}, {} used {} of {}, asked {}", limit->kind, limit->name,
                                limit->queue, limit->resource, limit->used, limit->limit, limit->asked));
    if (limit->job_asks != limit->asked) lines.back() += fmt::format(", its job {}", limit->job_asks);
    if (limit->asked_ahead != 0) lines.back() += fmt::format(", ahead {}", limit->asked_ahead);
  }
  if (explanation.nodes) add_nodes(*explanation.nodes, lines);
  const GangRow gang = explanation.gang.value_or(GangRow());
  for (const TaskGroupRow& group : gang.groups) {
    lines.push_back(fmt::format("group: {} has {} of {}", group.name, group.placed, group.members));
  }
  for (const PodExplanation& placeholder : explanation.placeholders)
    lines.push_back(fmt::format("placeholder: {}", name_of(placeholder.cause)));
  if (!explanation.turn_of.empty()) lines.push_back("turn of: " + explanation.turn_of);
  for (const HeldBy& holder : explanation.holders.listed()) lines.push_back(line_of(holder));
  if (explanation.pods_ahead.value_or(0) != 0) lines.push_back(fmt::format("ahead: {}", *explanation.pods_ahead));
  if (explanation.preemption) add_preemption(*explanation.preemption, now, lines);
  add_outcomes(explanation.placement, lines);
  for (const std::string& policy : explanation.policies) lines.push_back("policy: " + policy);
  for (const std::string& remedy : explanation.remedies) lines.push_back("remedy: " + remedy);
  return lines;
}

Words lines_of(const ApplicationExplanation& explanation) {
  Words lines = {fmt::format("{}, {} placed, {} waiting: {}", name_of(explanation.state), explanation.placed_pods,
                             explanation.waiting_pods, explanation.summary)};
  for (const auto& [pods, first] : explanation.waiting)
    lines.push_back(fmt::format("{} like {}: {}", pods, first.name, name_of(first.cause)));
  add_outcomes(explanation.placement, lines);
  return lines;
}

}  // namespace alicorn::test
