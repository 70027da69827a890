#include "engine/explain/waits.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "base/overloaded.h"

namespace alicorn::engine {
namespace {

std::string title_of(const Account& account) {
  return fmt::format("{} {} in {}", account.holder == Holder::User ? "user" : "group", account.name,
                     account.queue->path);
}

template <typename QueueOrAccount>
std::string describe_slots(std::string_view title, const QueueOrAccount& holder) {
  return fmt::format("{} runs {} of at most {} applications", title, holder.running, holder.max_applications);
}

template <typename QueueOrAccount>
std::string describe_shortage(std::string_view title, const QueueOrAccount& holder, const ResourceName& resource,
                              const Resources& size) {
  const Amount left =
      saturated(std::max<Total>(holder.max[resource] - holder.used[resource] - holder.claimed[resource], 0));
  return fmt::format("{} has {} {} left, needs {}", title, format_amount(*resource, left), *resource,
                     format_amount(*resource, saturated(size[resource])));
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

std::string insufficient(std::string_view resource) {
  if (resource == kPods) return "Too many pods";
  return fmt::format("Insufficient {}", resource == kVcore ? "cpu" : resource);
}

}  // namespace

WaitRow WaitDescriber::describe(const Lane& lane, const Refusal& refusal) {
  const PodClass& pod_class = lane.pod_class;
  const Shape& shape = pod_class->shape;
  WaitRow row = std::visit(
      Overloaded{
          [&](const Unsupported&) { return WaitRow{.message = shape->unsupported}; },
          [&](const AwaitsGang&) { return WaitRow{.message = describe_gang(*pod_class->gang)}; },
          [&](const AwaitsTurn& r) {
            return WaitRow{
                .message = fmt::format("the gang does not fit whole, and it is the turn of {}, which is partly placed",
                                       r.holder),
                .attempted = true};
          },
          [&](const AwaitsVictims&) {
            return WaitRow{.message = describe_claim(*lane.first_pod().claim), .attempted = true};
          },
          [&](const NoNodeForSwap&) {
            return WaitRow{.message = "it cannot go where its placeholders are, and " + count_nodes_by_reason(shape)};
          },
          [&](const QueueOutOfSlots& r) { return WaitRow{.message = describe_slots(r.queue->path, *r.queue)}; },
          [&](const AccountOutOfSlots& r) {
            return WaitRow{.message = describe_slots(title_of(*r.account), *r.account)};
          },
          [&](const AccountFull& r) {
            return WaitRow{.headline = "Not enough user quota",
                           .message = describe_shortage(title_of(*r.account), *r.account, r.resource, *shape->size)};
          },
          [&](const QueueFull& r) {
            return WaitRow{.headline = "Not enough queue quota",
                           .message = describe_shortage(r.queue->path, *r.queue, r.resource, *shape->size),
                           .attempted = true};
          },
          [&](const constraints::ClaimFault& fault) {
            return WaitRow{.message = fmt::format("0/{} nodes are available: {}", nodes_.size(), text_of(fault)),
                           .attempted = true};
          },
          [&](const NoNode&) { return WaitRow{.message = count_nodes_by_reason(shape), .attempted = true}; }},
      refusal);
  row.last_checked = pod_class.attached().last_refused;
  row.checks = pod_class.attached().times_refused;
  return row;
}

const std::string& WaitDescriber::count_nodes_by_reason(const Shape& shape) {
  const auto [entry, is_new] = counted_.try_emplace(shape, fmt::format("0/{} nodes are available", nodes_.size()));
  if (!is_new || counted_.size() * nodes_.size() > kMostNodeVisits) return entry->second;

  std::map<constraints::Reason, std::size_t> by_rule;
  std::map<std::string_view, std::size_t> by_resource;
  std::size_t reserved = 0;
  const auto checks = finder_.checks_for(shape);
  if (!checks) return entry->second;
  for (const Node* node : nodes_) {
    const std::optional<constraints::Reason> reason = checks->refusal(node->id);
    if (reason && (is_checked_before_resources(*reason) || shape->size->fits_in(node->free))) {
      ++by_rule[*reason];
      continue;
    }
    if (shape->size->fits_in(node->free)) ++reserved;
    for (const auto& [resource, amount] : *shape->size) {
      if (node->free[resource] < amount) ++by_resource[*resource];
    }
  }

  std::vector<std::pair<std::size_t, std::string>> counts;
  counts.reserve(by_resource.size() + by_rule.size());
  for (const auto& [resource, count] : by_resource) counts.emplace_back(count, insufficient(resource));
  for (const auto& [reason, count] : by_rule) counts.emplace_back(count, constraints::text_of(reason));
  if (reserved != 0) counts.emplace_back(reserved, "node(s) were reserved for another pod");
  std::ranges::stable_sort(counts, std::greater(), [](const auto& count) { return count.first; });
  std::string_view separator = ": ";
  for (const auto& [count, text] : counts)
    entry->second += fmt::format("{}{} {}", std::exchange(separator, ", "), count, text);
  return entry->second;
}

}  // namespace alicorn::engine
