#include "engine/explain/waits.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "base/overloaded.h"

namespace alicorn::engine {
namespace {

constexpr std::string_view kApplications = "applications";

LimitInTheWay named(const Queue& queue) { return {.kind = "queue", .name = queue.path, .queue = queue.path}; }

LimitInTheWay named(const Account& account) {
  return {
      .kind = account.holder == Holder::User ? "user" : "group", .name = account.name, .queue = account.queue->path};
}

LimitInTheWay slots_of(const auto& ledger) {
  LimitInTheWay limit = named(ledger);
  limit.resource = kApplications;
  limit.used = saturated(ledger.running);
  limit.limit = saturated(ledger.max_applications);
  limit.asked = 1;
  return limit;
}

LimitInTheWay quota_in(const auto& ledger, const ResourceName& resource, const Resources& size) {
  LimitInTheWay limit = named(ledger);
  limit.resource = *resource;
  limit.used = saturated(ledger.taken(resource));
  limit.limit = saturated(ledger.max[resource]);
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

std::string describe_claim(const Claim& claim) {
  if (claim.kind == ClaimKind::Swap) return fmt::format("its placeholder is making way for it on {}", claim.node->name);
  return fmt::format("pods are leaving to make room for it on {}", claim.node->name);
}

std::string headline_of(Cause cause, Outlook outlook, const Pod& pod) {
  if (cause == Cause::UserQuota) return "Not enough user quota";
  if (cause == Cause::QueueQuota) return "Not enough queue quota";
  if (outlook == Outlook::OverGuarantee) return "Preemption queue guarantees check failed";
  if (outlook != Outlook::NotEnough && outlook != Outlook::NobodyOverGuarantee) return "";
  return pod.has_required_node() ? "No fit on required node, preemption does not help" : "Preemption does not help";
}

}  // namespace

Cause cause_of(const Refusal& refusal, const Pod& pod) {
  return std::visit(
      Overloaded{[](const Unsupported&) { return Cause::Unsupported; }, [](const AwaitsGang&) { return Cause::Gang; },
                 [](const AwaitsTurn&) { return Cause::GangTurn; },
                 [&](const AwaitsVictims&) {
                   return pod.claim->kind == ClaimKind::Swap ? Cause::Placeholder : Cause::Victims;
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

WaitRow WaitDescriber::row_of(const Lane& lane, const Wait& wait) {
  using enum Cause;
  const Cause cause = cause_of(wait.refusal, lane.first_pod());
  return {
      .headline = headline_of(cause, wait.preemption, lane.first_pod()),
      .message = message_of(lane, wait.refusal),
      .last_checked = lane.pod_class.attached().last_refused,
      .checks = lane.pod_class.attached().times_refused,
      .attempted = cause == GangTurn || (cause >= QueueQuota && !std::holds_alternative<NoNodeForSwap>(wait.refusal))};
}

std::string WaitDescriber::message_of(const Lane& lane, const Refusal& refusal) {
  const Shape& shape = lane.pod_class->shape;
  const auto describe_slots = [&] { return describe_limit(*limit_of(refusal, *shape->size), /*is_of_slots=*/true); };
  const auto describe_quota = [&] { return describe_limit(*limit_of(refusal, *shape->size), /*is_of_slots=*/false); };
  return std::visit(
      Overloaded{[&](const Unsupported&) { return shape->unsupported; },
                 [&](const AwaitsGang&) { return describe_gang(*lane.pod_class->gang); },
                 [&](const AwaitsTurn& r) {
                   return fmt::format("the gang does not fit whole, and it is the turn of {}, which is partly placed",
                                      r.public_name);
                 },
                 [&](const AwaitsVictims&) { return describe_claim(*lane.first_pod().claim); },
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
  return entry->second = affordable ? count_nodes(shape, finder_) : NodeCounts{.nodes = {.total = node_count_}};
}

}  // namespace alicorn::engine
