#include "engine/report/waits.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "base/overloaded.h"

namespace alicorn::engine {
namespace {

constexpr std::string_view kApplications = "applications";

LimitInTheWay named(const Queue& queue) { return {.kind = "queue", .name = queue.path, .queue = queue.path}; }

LimitInTheWay named(const Account& account) {
  return {.kind = account.holder == AccountKind::User ? "user" : "group",
          .name = account.name,
          .queue = account.queue->path};
}

LimitInTheWay slots_of(const auto& quota) {
  LimitInTheWay limit = named(quota);
  limit.resource = kApplications;
  limit.used = saturated(quota.running);
  limit.limit = saturated(quota.max_applications);
  limit.asked = 1;
  return limit;
}

LimitInTheWay quota_in(const auto& quota, const ResourceName& resource, const Resources& size) {
  LimitInTheWay limit = named(quota);
  limit.resource = *resource;
  limit.used = saturated(quota.taken(resource));
  limit.limit = saturated(quota.max[resource]);
  limit.asked = saturated(size[resource]);
  return limit;
}

std::string describe_limit(const LimitInTheWay& limit, bool is_of_slots) {
  if (is_of_slots)
    return fmt::format("{} runs {} of at most {} applications", title_of(limit), limit.used, limit.limit);
  return fmt::format("{} has {} {} left, needs {}", title_of(limit),
                     format_amount(limit.resource, std::max<Amount>(limit.limit - limit.used, 0)), limit.resource,
                     format_amount(limit.resource, limit.asked));
}

std::string describe_gang(const Gang& gang) {
  if (gang.phase == GangPhase::Formed) return "other members are taking over their placeholders first";
  if (gang.phase != GangPhase::Forming) return "the gang has timed out, and its placeholders are being deleted";
  if (!gang.creation.refusal.empty()) return "the gang's placeholders cannot be created: " + gang.creation.refusal;
  if (!gang.creation.complete) return "the gang's placeholders are being created";
  std::size_t placed = 0;
  for (const TaskGroup& group : gang.groups) placed += group.placed.size();
  return fmt::format("the gang has room for {} of its {} members", placed, gang.spec().members);
}

std::string describe_nomination(const Nomination& nomination) {
  if (nomination.kind == NominationKind::Swap)
    return fmt::format("its placeholder is making way for it on {}", nomination.node->name);
  return fmt::format("pods are leaving to make room for it on {}", nomination.node->name);
}

std::string headline_of(Cause cause, PreemptionStatus status, const Pod& pod) {
  if (cause == Cause::UserQuota) return "Not enough user quota";
  if (cause == Cause::QueueQuota) return "Not enough queue quota";
  if (status == PreemptionStatus::OverGuarantee) return "Preemption queue guarantees check failed";
  if (status != PreemptionStatus::NotEnough && status != PreemptionStatus::NobodyOverGuarantee) return "";
  return pod.has_required_node() ? "No fit on required node, preemption does not help" : "Preemption does not help";
}

}  // namespace

Cause cause_of(const Refusal& refusal, const Pod& pod) {
  return std::visit(
      Overloaded{[](const Unsupported&) { return Cause::Unsupported; }, [](const AwaitsGang&) { return Cause::Gang; },
                 [](const AwaitsTurn&) { return Cause::GangOrder; },
                 [&](const AwaitsVictims&) {
                   return pod.nomination->kind == NominationKind::Swap ? Cause::Placeholder : Cause::Victims;
                 },
                 [](const NoNodeForSwap&) { return Cause::Nodes; },
                 [](const QueueOutOfSlots&) { return Cause::QueueApplications; },
                 [](const AccountOutOfSlots&) { return Cause::UserApplications; },
                 [](const AccountFull&) { return Cause::UserQuota; },
                 [](const QueueFull&) { return Cause::QueueQuota; },
                 [](const constraints::ClaimFault&) { return Cause::VolumeClaim; },
                 [](const NoNode&) { return Cause::Nodes; }},
      refusal);
}

std::optional<LimitInTheWay> limit_of(const Refusal& refusal, const Resources& size) {
  if (const auto* r = std::get_if<QueueOutOfSlots>(&refusal)) return slots_of(*r->queue);
  if (const auto* r = std::get_if<AccountOutOfSlots>(&refusal)) return slots_of(*r->account);
  if (const auto* r = std::get_if<QueueFull>(&refusal)) return quota_in(*r->queue, r->resource, size);
  if (const auto* r = std::get_if<AccountFull>(&refusal)) return quota_in(*r->account, r->resource, size);
  return std::nullopt;
}

std::string title_of(const LimitInTheWay& limit) {
  return limit.kind == "queue" ? limit.queue : fmt::format("{} {} in {}", limit.kind, limit.name, limit.queue);
}

std::string describe_gates(const PodSpec& pod) {
  return fmt::format("waiting for scheduling gates: {}", fmt::join(*pod.gates, ","));
}

WaitRow WaitDescriber::row_of(const PodSet& pod_set, const Wait& wait) {
  using enum Cause;
  const Cause cause = cause_of(wait.refusal, pod_set.first_pod());
  return {
      .headline = headline_of(cause, wait.preemption, pod_set.first_pod()),
      .message = message_of(pod_set, wait.refusal),
      .last_checked = pod_set.pod_class.attached().last_refused,
      .checks = pod_set.pod_class.attached().times_refused,
      .attempted = cause == GangOrder || (cause >= QueueQuota && !std::holds_alternative<NoNodeForSwap>(wait.refusal))};
}

std::string WaitDescriber::message_of(const PodSet& pod_set, const Refusal& refusal) {
  const Shape& shape = pod_set.pod_class->shape;
  const auto describe_slots = [&] { return describe_limit(*limit_of(refusal, *shape->size), /*is_of_slots=*/true); };
  const auto describe_quota = [&] { return describe_limit(*limit_of(refusal, *shape->size), /*is_of_slots=*/false); };
  return std::visit(
      Overloaded{[&](const Unsupported&) { return shape->unsupported; },
                 [&](const AwaitsGang&) { return describe_gang(*pod_set.pod_class->gang); },
                 [&](const AwaitsTurn& r) {
                   return fmt::format("the gang does not fit whole, and it is the turn of {}, which is partly placed",
                                      r.public_name);
                 },
                 [&](const AwaitsVictims&) { return describe_nomination(*pod_set.first_pod().nomination); },
                 [&](const NoNodeForSwap&) {
                   return "it cannot go where its placeholders are, and " + text_of(nodes_against(shape).nodes);
                 },
                 [&](const QueueOutOfSlots&) { return describe_slots(); },
                 [&](const AccountOutOfSlots&) { return describe_slots(); },
                 [&](const AccountFull&) { return describe_quota(); },
                 [&](const QueueFull&) { return describe_quota(); },
                 [&](const constraints::ClaimFault& fault) {
                   return fmt::format("0/{} nodes are available: {}", node_count_, constraints::text_of(fault));
                 },
                 [&](const NoNode&) { return text_of(nodes_against(shape).nodes); }},
      refusal);
}

const NodeCounts& WaitDescriber::nodes_against(const Shape& shape) {
  const auto [entry, is_new] = counted_.try_emplace(shape);
  if (!is_new) return entry->second;
  const bool affordable = counted_.size() * node_count_ <= kMostNodeVisits;
  return entry->second = affordable ? count_nodes(shape, index_) : NodeCounts{.nodes = {.total = node_count_}};
}

}  // namespace alicorn::engine
