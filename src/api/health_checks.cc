#include "api/health_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>

namespace alicorn::api {
namespace {

using Offenders = std::vector<std::string>;

HealthCheck health_verdict(std::string_view name, std::string_view description, const Offenders& offenders) {
  constexpr std::size_t kMostNamed = 10;
  if (offenders.empty()) return {.name = name, .description = description, .diagnosis = "No faults"};
  const auto named = std::span(offenders).first(std::min(offenders.size(), kMostNamed));
  return {.name = name,
          .description = description,
          .succeeded = false,
          .diagnosis = fmt::format("{} found: {}{}", offenders.size(), fmt::join(named, "; "),
                                   named.size() < offenders.size() ? "; ..." : "")};
}

bool has_negative(const ResourceMap& amounts) {
  return std::ranges::any_of(amounts, [](const auto& entry) { return entry.second < 0; });
}

// A resource that a map lacks counts as zero.
bool same_amounts(const ResourceMap& a, const ResourceMap& b) {
  const auto agrees_with = [](const ResourceMap& other) {
    return [&other](const auto& entry) {
      const Amount* found = find_value(other, entry.first);
      return entry.second == (found == nullptr ? 0 : *found);
    };
  };
  return std::ranges::all_of(a, agrees_with(b)) && std::ranges::all_of(b, agrees_with(a));
}

Offenders negative_partition_totals(const ClusterView& view) {
  Offenders offenders;
  if (view.queues.empty()) return offenders;
  if (has_negative(view.queues.front().quota.max)) offenders.emplace_back("the partition's capacity");
  if (has_negative(view.queues.front().used)) offenders.emplace_back("the partition's usage");
  return offenders;
}

Offenders miscounted_partition_totals(const ClusterView& view) {
  Offenders offenders;
  if (view.queues.empty()) return offenders;
  ResourceMap capacity;
  for (const NodeRow& node : view.nodes) add_to(capacity, node.spec->capacity);
  if (!same_amounts(capacity, view.queues.front().quota.max)) offenders.emplace_back("the partition's capacity");
  return offenders;
}

bool node_is_negative(const ClusterView& /*view*/, const NodeRow& node) {
  return has_negative(node.spec->capacity) || has_negative(node.allocated) || has_negative(node.occupied) ||
         has_negative(node.free);
}

bool node_is_miscounted(const ClusterView& view, const NodeRow& node) {
  ResourceMap ours;
  ResourceMap others;
  for (const RowIndex pod : node.pods) {
    const PodSpec& spec = *view.pods[pod].spec;
    add_to(spec.ours ? ours : others, spec.requests);
  }
  ResourceMap whole = node.free;
  add_to(whole, ours);
  add_to(whole, others);
  return !same_amounts(ours, node.allocated) || !same_amounts(others, node.occupied) ||
         !same_amounts(whole, node.spec->capacity);
}

Offenders nodes_that(const ClusterView& view, bool (*offends)(const ClusterView&, const NodeRow&)) {
  Offenders offenders;
  for (const NodeRow& node : view.nodes) {
    if (offends(view, node)) offenders.push_back(node.spec->name);
  }
  return offenders;
}

// Finds the pods that a row of `listers` lists, but that are missing from the row of `owners` to which they point.
template <typename Lister, typename Owner>
Offenders orphans_among(const ClusterView& view, const std::vector<Lister>& listers, const std::vector<Owner>& owners,
                        std::optional<RowIndex> PodRow::* owner) {
  std::vector<std::optional<RowIndex>> listed_by(view.pods.size());
  for (std::size_t i = 0; i < owners.size(); ++i) {
    for (const RowIndex pod : owners[i].pods) listed_by[pod] = static_cast<RowIndex>(i);
  }
  Offenders offenders;
  for (const Lister& lister : listers) {
    for (const RowIndex index : lister.pods) {
      const PodRow& pod = view.pods[index];
      if (pod.*owner != listed_by[index]) offenders.push_back(pod.spec->namespace_name + '/' + pod.spec->name);
    }
  }
  return offenders;
}

HealthCheck reservation_count(const ClusterView& view) {
  std::size_t reservations = 0;
  for (const NodeRow& node : view.nodes) reservations += node.nominees.size();
  return {.name = "Reservation check",
          .description = "Counts the reservations, and never fails",
          .diagnosis = fmt::format("Reservations: {}, nodes: {}", reservations, view.nodes.size())};
}

}  // namespace

std::vector<HealthCheck> check_health(const ClusterView& view, const std::vector<std::string>& audit) {
  return {
      health_verdict("Scheduling errors", "The scheduler's totals and indexes agree with a recount", audit),
      health_verdict("Failed nodes", "Never fails, since every node joins the default partition", {}),
      health_verdict("Negative resources", "No total of the partition is negative", negative_partition_totals(view)),
      health_verdict("Negative resources", "No node is overcommitted, or has a negative total",
                     nodes_that(view, node_is_negative)),
      health_verdict("Consistency of data", "The partition's capacity is the sum of its nodes'",
                     miscounted_partition_totals(view)),
      health_verdict("Consistency of data", "Each node's capacity is the sum of its pods and its free room",
                     nodes_that(view, node_is_miscounted)),
      reservation_count(view),
      health_verdict("Orphan allocation on node check", "Each pod on a node is known to its application",
                     orphans_among(view, view.nodes, view.applications, &PodRow::application)),
      health_verdict("Orphan allocation on app check", "Each placed pod of an application is known to its node",
                     orphans_among(view, view.applications, view.nodes, &PodRow::node)),
  };
}

}  // namespace alicorn::api
