#include "engine/report/waits.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <string_view>

#include "base/amounts.h"
#include "base/overloaded.h"
#include "config/spelling.h"
#include "engine/planning/gang_search/gang_search.h"
#include "engine/planning/precedence.h"
#include "engine/report/holders.h"
#include "engine/report/pod_group_waits.h"

namespace alicorn::engine {
namespace {

constexpr std::string_view kApplications = "applications";

LimitInTheWay named(const Queue& queue) { return {.kind = "queue", .name = queue.path, .queue = queue.path}; }

LimitInTheWay named(const Account& account) {
  return {.kind = account.holder == AccountKind::User ? "user" : "group",
          .name = account.name,
          .queue = account.queue->path};
}

LimitInTheWay slot_limit_of(const auto& refusal) {
  LimitInTheWay limit = named(*refusal.quota);
  limit.resource = kApplications;
  limit.used = saturated(refusal.quota->running + refusal.held);
  limit.limit = saturated(refusal.quota->max_applications);
  limit.asked = 1;
  return limit;
}

LimitInTheWay quota_limit_of(const auto& refusal) {
  LimitInTheWay limit = named(*refusal.quota);
  limit.resource = *refusal.resource;
  limit.used = saturated(refusal.quota->taken(refusal.resource) + refusal.held);
  limit.limit = saturated(refusal.quota->max[refusal.resource]);
  limit.asked = saturated(refusal.asked);
  return limit;
}

std::string describe_slots(const auto& refusal) {
  const LimitInTheWay limit = limit_of(refusal);
  const std::string text = fmt::format("{} runs {} of at most {} applications", title_of(*refusal.quota),
                                       refusal.quota->running, limit.limit);
  return refusal.held == 0 ? text : fmt::format("{}, and keeps {} for those that hold room", text, refusal.held);
}

std::string describe_quota(const auto& refusal, bool is_for_gang) {
  const LimitInTheWay limit = limit_of(refusal);
  const auto spell = [&](Total amount, Rounding rounding) {
    return describe_amount(limit.resource, saturated(std::max<Total>(amount, 0)), rounding);
  };
  const std::string beside =
      refusal.held == 0 ? "" : fmt::format(" beside {} held for other pods", spell(refusal.held, Rounding::Nearest));
  return fmt::format("{} has {} left{}, {}needs {}", title_of(*refusal.quota),
                     spell(Total{limit.limit} - limit.used, Rounding::Down), beside, is_for_gang ? "the gang " : "",
                     spell(limit.asked, Rounding::Up));
}

std::string describe_gang(const Gang& gang) {
  if (gang.phase == GangPhase::Formed) return "other members are taking over their placeholders first";
  if (gang.phase != GangPhase::Forming) return "the gang has timed out, and its placeholders are being deleted";
  if (!gang.creation.refusal.empty()) return "the gang's placeholders cannot be created: " + gang.creation.refusal;
  if (!gang.creation.complete) return "the gang's placeholders are being created";
  std::size_t placed = 0;
  for (const TaskGroup& group : gang.groups) placed += group.placed.size();
  if (placed == 0) return fmt::format("the gang needs room for all {} of its members at once", gang.spec().members);
  return fmt::format("the gang has room for {} of its {} members", placed, gang.spec().members);
}

std::string headline_of(Cause cause, PreemptionStatus status, const Pod& pod) {
  if (cause == Cause::UserQuota) return "Not enough user quota";
  if (cause == Cause::QueueQuota) return "Not enough queue quota";
  if (status == PreemptionStatus::OverGuarantee) return "Preemption queue guarantees check failed";
  if (status != PreemptionStatus::NotEnough && status != PreemptionStatus::NobodyOverGuarantee) return "";
  return pod.has_required_node() ? "No fit on required node, preemption does not help" : "Preemption does not help";
}

}  // namespace

LimitInTheWay limit_of(const QueueOutOfSlots& refusal) { return slot_limit_of(refusal); }
LimitInTheWay limit_of(const AccountOutOfSlots& refusal) { return slot_limit_of(refusal); }
LimitInTheWay limit_of(const QueueFull& refusal) { return quota_limit_of(refusal); }
LimitInTheWay limit_of(const AccountFull& refusal) { return quota_limit_of(refusal); }

std::string title_of(const Queue& queue) { return queue.path; }

std::string title_of(const Account& account) {
  return fmt::format("{} {} in {}", named(account).kind, account.name, account.queue->path);
}

std::string describe_gates(const PodSpec& pod) {
  return fmt::format("waiting for scheduling gates: {}", fmt::join(*pod.gates, ","));
}

WaitRow WaitDescriber::row_of(const PodSet& pod_set, const Wait& wait) {
  using enum Cause;
  const Cause cause = cause_of(wait.refusal);
  return {
      .headline = headline_of(cause, wait.preemption, pod_set.first_pod()),
      .message = message_of(pod_set, wait.refusal),
      .last_checked = pod_set.state().last_refused,
      .checks = pod_set.state().times_refused,
      .attempted = cause == GangOrder || (cause >= QueueQuota && !std::holds_alternative<NoNodeForSwap>(wait.refusal))};
}

std::string WaitDescriber::message_of(const PodSet& pod_set, const Refusal& refusal) {
  const Shape& shape = pod_set.shape();
  const Pod& pod = pod_set.first_pod();
  return std::visit(
      Overloaded{
          [&](const Unsupported&) { return shape->unsupported; },
          [&](const QueuePaused&) { return fmt::format("{} is paused", pod.application->queue->path); },
          [&](const AwaitsGang&) { return describe_gang(*pod_set.pod_class->gang); },
          [&](const AwaitsGroup&) { return describe_pod_group(*pod_set.pod_class->pod_group); },
          [&](const AwaitsVictims&) {
            return fmt::format("pods are leaving to make room for it on {}", pod.nominated_node->name);
          },
          [&](const AwaitsPlaceholder&) {
            return fmt::format("its placeholder is making way for it on {}", pod.nominated_node->name);
          },
          [&](const NoNodeForSwap&) {
            return "it cannot go where its placeholders are, and " + text_of(nodes_against(shape));
          },
          [&](const OneOf<QueueOutOfSlots, AccountOutOfSlots> auto& r) { return describe_slots(r); },
          [&](const OneOf<QueueFull, AccountFull> auto& r) { return describe_quota(r, pod.is_placed_with_gang()); },
          [&](const UnusableClaim& r) {
            return fmt::format("0/{} nodes are available: {}", node_count_, constraints::text_of(r.fault));
          },
          [&](const NoNode&) { return text_of(nodes_against(shape)); },
          [&](const NoRoomForGang& r) {
            return (r.even_when_drained ? "waiting will not help: " : "") + describe_gang_without_room(pod_set);
          },
          [&](const BehindHold& r) {
            const std::optional<DomainInTheWay> domain =
                Unit(pod_set.first_pod()).has_topology() ? fit_of_gang(pod_set).domain : std::nullopt;
            return fmt::format("the gang does not fit whole, and waits behind {}, for which room is held{}",
                               r.public_name, domain ? "; " + describe_domain(*domain) : "");
          }},
      refusal);
}

std::string WaitDescriber::describe_use(const auto& full, const Pod& pod) {
  const auto spell = [&](Total amount) { return describe_amount(*full.resource, saturated(amount)); };
  const auto [known, is_new] = placeholders_.try_emplace(full.quota);
  if (is_new) known->second = placeholders_under(queue_of(full.quota), account_of(full.quota));
  const Total idle = known->second[full.resource];
  const bool are_own = pod.application->gang && pod.application->gang->used[full.resource] == idle;
  return fmt::format(
      ": it uses {} of at most {}{}", spell(full.quota->taken(full.resource)), spell(full.quota->max[full.resource]),
      idle == 0 ? ""
                : fmt::format(", and {}placeholders hold {} of that", are_own ? "the job's own " : "", spell(idle)));
}

// Only if the pod would fit on the nearest node without them.
std::string WaitDescriber::describe_placeholders_on_nodes(const PodSet& pod_set) {
  const NodeCounts& counts = nodes_against(pod_set.shape());
  if (counts.nearest == nullptr || counts.nearest_rule || counts.nodes.nearest_miss->lacking.empty()) return "";
  Resources room = counts.nearest_free;
  bool are_own = true;
  for (const Pod* pod : counts.nearest->pods) {
    if (pod->application == nullptr || !pod->is_placeholder()) continue;
    room += *pod->size;
    are_own &= pod->application == pod_set.first_pod().application;
  }
  if (!pod_set.shape()->size->fits_in(room)) return "";
  return fmt::format("; {}placeholders hold the room that it needs on {}", are_own ? "the job's own " : "",
                     counts.nearest->name);
}

std::string WaitDescriber::summary_of(const PodSet& pod_set, const Refusal& refusal) {
  const std::string message = message_of(pod_set, refusal);
  if (const auto* full = std::get_if<QueueFull>(&refusal))
    return "queue " + message + describe_use(*full, pod_set.first_pod());
  if (const auto* full = std::get_if<AccountFull>(&refusal)) return message + describe_use(*full, pod_set.first_pod());
  if (std::holds_alternative<NoNode>(refusal)) return message + describe_placeholders_on_nodes(pod_set);
  return std::holds_alternative<QueueOutOfSlots>(refusal) ? "queue " + message : message;
}

std::string WaitDescriber::describe_gang_without_room(const PodSet& members) {
  const GangFit& fit = fit_of_gang(members);
  if (fit.domain) return describe_domain(*fit.domain);
  const Unit gang(members.first_pod());
  const std::int64_t count = gang.pod().is_placeholder() ? members.pod_class->gang->spec().members
                                                         : static_cast<std::int64_t>(gang.pod_count());
  if (fit.left_out == nullptr) return fmt::format("no room has been found yet for all {} members of the gang", count);
  const Shape& shape = fit.left_out->shape();
  std::string why = shape->unsupported;
  if (const auto checks = index_.checks_for(shape, {}); !checks && why.empty())
    why = constraints::text_of(checks.error());
  if (why.empty()) why = text_of(fit.counts);
  if (gang.pod().is_placeholder()) {
    const std::string group = in_quotes(fit.left_out->pod_class->task_group->spec->name);
    if (fit.task_group_fault) why += fmt::format("; the task group {} {}", group, describe(*fit.task_group_fault));
    return fmt::format("{} of {} members would fit, and for the next of the group {}, {}", fit.members, count, group,
                       why);
  }
  return count == 1 ? why : fmt::format("{} of {} members would fit, and for the next, {}", fit.members, count, why);
}

const NodeCounts& WaitDescriber::nodes_against(const Shape& shape) {
  const auto [entry, is_new] = counted_.try_emplace(shape, NodeCounts{.nodes = {.total = node_count_}});
  Trial trial;
  if (is_new && !budget_.is_spent()) entry->second = count_nodes(shape, index_, trial);
  return entry->second;
}

const GangFit& WaitDescriber::fit_of_gang(const PodSet& members) {
  const Unit gang(members.first_pod());
  const auto [entry, is_new] = fits_.try_emplace(gang.pod_sets().front());
  GangFit& fit = entry->second;
  if (!is_new || budget_.is_spent()) return fit;
  Trial trial(std::bind_front(&HoldRights::binds_start, HoldRights(gang)));
  GangSearch search(gang, index_, trial);
  fit.domain = search.closest_domain();
  if (fit.domain) return fit;
  fit.left_out = search.run_first_attempt();
  fit.members = search.placements().size();
  if (gang.pod().is_placeholder()) {
    for (const TaskGroup& group : members.pod_class->gang->groups) fit.members += group.placed.size();
  }
  for (const Placement& placement : search.placements()) fit.with_room.size += *placement.pod->size;
  fit.with_room.pods = std::ssize(search.placements());
  if (fit.left_out == nullptr) return fit;
  fit.counts = count_nodes(fit.left_out->shape(), index_, trial);
  fit.task_group_fault = task_group_fault_of(*fit.left_out, index_);
  return fit;
}

}  // namespace alicorn::engine
