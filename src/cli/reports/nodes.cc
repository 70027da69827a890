#include "cli/reports/nodes.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/amounts.h"

namespace alicorn::cli {
namespace {

// Returns the amount that our pods and those of other schedulers take together.
double taken_on(Json node, std::string_view resource) {
  return node["allocated"][resource].number() + node["occupied"][resource].number();
}

std::string bar_of_node(Json node, std::string_view resource) {
  const double capacity = node["capacity"][resource].number();
  return capacity > 0 ? usage_bar(taken_on(node, resource) / capacity) : "-";
}

ResourceMap free_on(Json node) {
  ResourceMap room;
  for (const auto& [resource, capacity] : node["capacity"].integer_map()) {
    if (capacity > 0) room[resource] = std::max<Amount>(node["available"][resource].integer(), 0);
  }
  return room;
}

}  // namespace

std::string nodes_report(const std::vector<Json>& nodes, const Style& style) {
  std::vector<TonedRow> rows;
  rows.reserve(nodes.size());
  for (const Json node : nodes) {
    const bool schedulable = node["schedulable"].is_true();
    const std::string status = schedulable ? "Schedulable" : "Cordoned";
    rows.push_back(
        {{node["nodeID"].string(), status + (node["isReserved"].is_true() ? ",Reserved" : ""),
          bar_of_node(node, kVcore), bar_of_node(node, kMemory),
          std::to_string(node["allocations"].item_vector().size()),
          std::to_string(node["foreignAllocations"].item_vector().size()), describe_resources(free_on(node))},
         schedulable ? Tone::Plain : Tone::Warning});
  }
  return toned_table(
      {{"NODE"}, {"STATUS"}, {"CPU"}, {"MEMORY"}, {"PODS", Align::Right}, {"FOREIGN", Align::Right}, {"FREE"}},
      std::move(rows), style);
}

}  // namespace alicorn::cli
