#include "model/node_state.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/amounts.h"

namespace alicorn {
namespace {

constexpr auto kConditionsByTaint = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"node.kubernetes.io/memory-pressure", "MemoryPressure"},
    {"node.kubernetes.io/disk-pressure", "DiskPressure"},
    {"node.kubernetes.io/pid-pressure", "PIDPressure"},
    {"node.kubernetes.io/network-unavailable", "NetworkUnavailable"},
});

bool has_taint(const NodeSpec& node, std::string_view key) {
  return std::ranges::find(node.taints, key, &Taint::key) != node.taints.end();
}

ResourceMap lost_on(const NodeRow& node) {
  ResourceMap lost = node.spec->unhealthy;
  for (const auto& [resource, free] : node.free) {
    if (free < 0 && is_extended_resource(resource)) lost[resource] = std::max(lost[resource], -free);
  }
  return lost;
}

}  // namespace

NodeState state_of(const NodeRow& node) {
  const NodeSpec& spec = *node.spec;
  // A new node has the taint before it has the condition, and older snapshots kept only the taint.
  NodeState state = {.not_ready = spec.not_ready || has_taint(spec, "node.kubernetes.io/not-ready") ||
                                  has_taint(spec, "node.kubernetes.io/unreachable"),
                     .cordoned = spec.cordoned,
                     .lost = lost_on(node),
                     .prefer_no_schedule = !spec.soft_taints.empty()};
  for (const auto& [taint, condition] : kConditionsByTaint) {
    if (has_taint(spec, taint)) state.conditions.emplace_back(condition);
  }
  return state;
}

std::vector<std::string> describe(const NodeState& state) {
  std::vector<std::string> phrases;
  if (state.not_ready) phrases.emplace_back("NotReady");
  for (const auto& [resource, amount] : state.lost) phrases.push_back(describe_amount(resource, amount) + " lost");
  phrases.insert(phrases.end(), state.conditions.begin(), state.conditions.end());
  if (state.cordoned) phrases.emplace_back("Cordoned");
  if (state.prefer_no_schedule) phrases.emplace_back("PreferNoSchedule");
  return phrases;
}

}  // namespace alicorn
