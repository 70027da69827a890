#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "api/browse/answers.h"
#include "api/browse/node_devices.h"
#include "api/browse/node_domains.h"
#include "api/browse/node_search.h"
#include "model/node_state.h"

namespace alicorn::api::browse {
namespace {

constexpr int kLacksResource = -1;

int fullness_of(const NodeRow& node, std::string_view resource) {
  int fullest = kLacksResource;
  for (const auto& [name, capacity] : node.spec->capacity) {
    if (capacity == 0 || (!resource.empty() && name != resource)) continue;
    fullest = std::max(fullest, percent_of(taken_on(node, name), capacity));
  }
  return fullest;
}

struct MeasuredNode {
  const NodeRow* row;
  int percent;
};

json::object node_part(const MeasuredNode& node) {
  const NodeRow& row = *node.row;
  const NodeState state = state_of(row);
  return Fields()
      .always("name", row.spec->name)
      .always("cordoned", row.spec->cordoned)
      .always("states", describe(state))
      .always("faulty", state.has_fault())
      .always("lost", state.lost)
      .always("capacity", row.spec->capacity)
      .always("used", row.allocated)
      .always("foreign", row.occupied)
      .always("percent", node.percent)
      .always("claims", row.nominees.size())
      .take();
}

json::array taints_part(const NodeSpec& node) {
  // In the order of their enum.
  constexpr auto kEffects = std::to_array<std::string_view>({"NoSchedule", "NoExecute", "PreferNoSchedule"});
  std::vector<Taint> taints = node.taints;
  taints.insert(taints.end(), node.soft_taints.begin(), node.soft_taints.end());
  return each_part(taints, [&kEffects](const Taint& taint) {
    return to_json(fmt::format("{}{}{}:{}", taint.key, taint.value.empty() ? "" : "=", taint.value,
                               kEffects.at(std::to_underlying(taint.effect))));
  });
}

// The node map refers to a node by its place in `found`.
template <typename Test>
json::array places_where(const std::vector<RowIndex>& found, const Test& test) {
  json::array places;
  for (std::size_t place = 0; place < found.size(); ++place) {
    if (test(found[place])) places.emplace_back(place);
  }
  return places;
}

json::array map_states_part(const ClusterView& view, const std::vector<RowIndex>& found) {
  json::array states;
  for (std::size_t place = 0; place < found.size(); ++place) {
    const NodeState state = state_of(view.nodes[found[place]]);
    const std::vector<std::string> phrases = describe(state);
    if (phrases.empty()) continue;
    states.emplace_back(
        Fields().always("node", place).always("states", phrases).always("faulty", state.has_fault()).take());
  }
  return states;
}

json::array map_domains_part(const ClusterView& view, const std::vector<RowIndex>& found, std::string_view level) {
  const auto place_of = [&found](RowIndex node) { return std::ranges::lower_bound(found, node) - found.begin(); };
  return each_part(domains_of(view, found, level), [&](const NodeDomain& domain) {
    return Fields().always("name", domain.name).always("nodes", each_part(domain.nodes, place_of)).take();
  });
}

}  // namespace

const NodeRow* find_node(const ClusterView& view, std::string_view name) {
  const auto found =
      std::ranges::find(view.nodes, name, [](const NodeRow& node) -> std::string_view { return node.spec->name; });
  return found == view.nodes.end() ? nullptr : &*found;
}

json::object refuse_node(BrowseRequest& request, std::string_view name) {
  return request.refuse(http::Status::NotFound,
                        fmt::format("The cluster has no node \"{}\". It may have been removed.", name));
}

json::object list_nodes(BrowseRequest& request) {
  const ApplicationNodes of_application = nodes_of_application(request);
  std::vector<MeasuredNode> nodes;
  for (const RowIndex index : nodes_found(request)) {
    const NodeRow& node = request.view().nodes[index];
    if (request.text("application").empty() || of_application.contains(index))
      nodes.push_back({&node, fullness_of(node, request.text("resource"))});
  }
  const std::string_view sort = request.choice("sort", {"name", "fullest", "emptiest"});
  if (sort == "fullest") std::ranges::stable_sort(nodes, std::greater(), &MeasuredNode::percent);
  if (sort == "emptiest") {
    std::ranges::stable_sort(
        nodes, {}, [](const MeasuredNode& node) { return std::pair(node.percent == kLacksResource, node.percent); });
  }
  return request.page(std::move(nodes), node_part);
}

json::object show_node_map(BrowseRequest& request) {
  const ClusterView& view = request.view();
  const std::vector<RowIndex> found = nodes_found(request);
  const ApplicationNodes lit = nodes_of_application(request);
  const std::string_view resource = request.text("resource");
  const std::string_view level = request.text("level").empty() ? default_level_of(view) : request.text("level");
  const auto of_each = [&](const auto& write) {
    return each_part(found, [&](RowIndex node) { return write(view.nodes[node]); });
  };
  const auto places_of = [&found](const std::vector<RowIndex>& nodes) {
    return places_where(found, [&nodes](RowIndex node) { return std::ranges::binary_search(nodes, node); });
  };
  return Fields()
      .always("resources", node_resources_part(view))
      .always("names", of_each([](const NodeRow& node) { return to_json(node.spec->name); }))
      .always("percents", of_each([resource](const NodeRow& node) { return fullness_of(node, resource); }))
      .always("gpus",
              of_each([](const NodeRow& node) { return amount_in(node.spec->capacity, gpu_resource_of(node)); }))
      .always("usedGpus", of_each([](const NodeRow& node) { return taken_on(node, gpu_resource_of(node)); }))
      .always("cordoned", places_where(found, [&view](RowIndex node) { return view.nodes[node].spec->cordoned; }))
      .always("claimed", places_where(found, [&view](RowIndex node) { return !view.nodes[node].nominees.empty(); }))
      .always("states", map_states_part(view, found))
      .always("levels", view.configuration->settings.topology_levels)
      .always("level", level)
      .always("domains", map_domains_part(view, found, level))
      .always("members", places_of(lit.running))
      .always("heldForMembers", places_of(lit.held))
      .take();
}

json::object show_node(BrowseRequest& request) {
  const ClusterView& view = request.view();
  const NodeRow* node = find_node(view, request.path_value("name"));
  if (node == nullptr) return refuse_node(request, request.path_value("name"));
  return Fields()
      .always("node", node_part({node, fullness_of(*node, "")}))
      .always("labels", node->spec->labels)
      .always("taints", taints_part(*node->spec))
      .always("extendedResources", extended_resources_part(view, *node))
      .always("devices", devices_part(view, *node))
      .always("claimants", each_part(node->nominees, [&view](RowIndex pod) { return pod_part(view, view.pods[pod]); }))
      .take();
}

}  // namespace alicorn::api::browse
