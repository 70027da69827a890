#include "cli/reports/nodes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "base/amounts.h"
#include "base/gpu_resources.h"

namespace alicorn::cli {
namespace {

// From this share of a node on, a resource counts as scarce. The web UI's tables use the same.
constexpr double kScarceShare = 0.9;

// Returns the share of the capacity that our pods and those of other schedulers take together.
double share_taken_on(Json node, std::string_view resource) {
  const double taken = node["allocated"][resource].number() + node["occupied"][resource].number();
  return taken / node["capacity"][resource].number();
}

bool offers(Json node, std::string_view resource) { return node["capacity"][resource].number() > 0; }

enum class ResourceKind : std::uint8_t { Gpu, Cpu, Memory, OtherDevice, Storage, Pods };

ResourceKind kind_of(std::string_view resource) {
  if (resource == kVcore) return ResourceKind::Cpu;
  if (resource == kMemory) return ResourceKind::Memory;
  if (resource == kPods) return ResourceKind::Pods;
  if (is_in_bytes(resource)) return ResourceKind::Storage;
  return is_gpu_resource(resource) ? ResourceKind::Gpu : ResourceKind::OtherDevice;
}

// Returns CPU, memory and whatever else is in use, the scarce ones first. Every pod takes a slot, so slots are listed
// only while they are scarce.
std::vector<std::string> resources_to_show(const std::vector<Json>& nodes) {
  std::map<std::string, double> highest_share = {{kVcore, 0}, {kMemory, 0}};
  for (const Json node : nodes) {
    for (const auto& [resource, capacity] : node["capacity"].integer_map()) {
      const double share = capacity > 0 ? share_taken_on(node, resource) : 0;
      if (share > 0 && (resource != kPods || share >= kScarceShare)) {
        highest_share[resource] = std::max(highest_share[resource], share);
      }
    }
  }
  std::vector<std::string> resources;
  resources.reserve(highest_share.size());
  for (const auto& [resource, share] : highest_share) resources.push_back(resource);
  std::ranges::stable_sort(resources, {}, [&](const std::string& resource) {
    return std::tuple(highest_share[resource] < kScarceShare, kind_of(resource));
  });
  return resources;
}

std::string column_title_of(const std::string& resource) {
  if (resource == kVcore) return "CPU";
  if (resource == kMemory) return "MEMORY";
  if (resource == kPods) return "POD SLOTS";
  return resource == "nvidia.com/gpu" ? "GPU" : resource;
}

ResourceMap free_on(Json node) {
  ResourceMap room;
  for (const auto& [resource, capacity] : node["capacity"].integer_map()) {
    if (capacity > 0) room[resource] = std::max<Amount>(node["available"][resource].integer(), 0);
  }
  return room;
}

// YuniKorn sends no states, and says only whether a node is cordoned.
std::string status_of(Json node) {
  std::vector<std::string> states = node["states"].strings();
  if (states.empty()) states.emplace_back(node["schedulable"].is_true() ? "Schedulable" : "Cordoned");
  if (node["isReserved"].is_true()) states.emplace_back("Reserved");
  return fmt::to_string(fmt::join(states, ","));
}

TonedRow row_of_node(Json node, const std::vector<std::string>& resources) {
  TonedRow row = {{node["nodeID"].string(), status_of(node)}};
  for (const std::string& resource : resources) {
    row.cells.push_back(offers(node, resource) ? usage_bar(share_taken_on(node, resource)) : "-");
  }
  row.cells.insert(row.cells.end(), {std::to_string(node["allocations"].item_vector().size()),
                                     std::to_string(node["foreignAllocations"].item_vector().size()),
                                     describe_resources(free_on(node))});
  if (!node["schedulable"].is_true()) row.tone = Tone::Warning;
  if (node["faulty"].is_true()) row.tone = Tone::Bad;
  return row;
}

}  // namespace

std::string nodes_report(const std::vector<Json>& nodes, const Style& style) {
  const std::vector<std::string> resources = resources_to_show(nodes);
  std::vector<Column> columns = {{"NODE"}, {"STATUS"}};
  for (const std::string& resource : resources) columns.push_back({column_title_of(resource)});
  columns.insert(columns.end(), {{"PODS", Align::Right}, {"FOREIGN", Align::Right}, {"FREE"}});

  std::vector<TonedRow> rows;
  rows.reserve(nodes.size());
  for (const Json node : nodes) rows.push_back(row_of_node(node, resources));
  return toned_table(columns, std::move(rows), style);
}

}  // namespace alicorn::cli
