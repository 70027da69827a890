#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "api/browse/answers.h"

namespace alicorn::api::browse {
namespace {

constexpr int kLacksResource = -1;

int fullness_of(const NodeRow& node, std::string_view resource) {
  int fullest = kLacksResource;
  for (const auto& [name, capacity] : node.spec->capacity) {
    if (capacity == 0 || (!resource.empty() && name != resource)) continue;
    const Amount used = saturating_add(amount_in(node.allocated, name), amount_in(node.occupied, name));
    fullest = std::max(fullest, percent_of(used, capacity));
  }
  return fullest;
}

struct MeasuredNode {
  const NodeRow* row;
  int percent;
};

bool is_found(const NodeSpec& node, const Search& search) {
  if (search.empty()) return true;
  std::string labels;
  for (const auto& [key, value] : node.labels) labels += fmt::format("{}={} ", key, value);
  return search.finds({node.name, labels});
}

std::vector<MeasuredNode> nodes_asked_for(BrowseRequest& request) {
  std::vector<MeasuredNode> nodes;
  for (const NodeRow& node : request.view().nodes) {
    if (is_found(*node.spec, request.search())) nodes.push_back({&node, fullness_of(node, request.text("resource"))});
  }
  return nodes;
}

json::object node_part(const MeasuredNode& node) {
  const NodeRow& row = *node.row;
  return Fields()
      .always("name", row.spec->name)
      .always("cordoned", row.spec->cordoned)
      .always("capacity", row.spec->capacity)
      .always("used", row.allocated)
      .always("foreign", row.occupied)
      .always("percent", node.percent)
      .always("claims", row.nominees.size())
      .take();
}

json::value taint_part(const Taint& taint) {
  return to_json(fmt::format("{}{}{}:{}", taint.key, taint.value.empty() ? "" : "=", taint.value,
                             taint.effect == TaintEffect::NoSchedule ? "NoSchedule" : "NoExecute"));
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
  std::vector<MeasuredNode> nodes = nodes_asked_for(request);
  const std::string_view sort = request.choice("sort", {"name", "fullest", "emptiest"});
  if (sort == "fullest") std::ranges::stable_sort(nodes, std::greater(), &MeasuredNode::percent);
  if (sort == "emptiest") {
    std::ranges::stable_sort(
        nodes, {}, [](const MeasuredNode& node) { return std::pair(node.percent == kLacksResource, node.percent); });
  }
  return request.page(std::move(nodes), node_part);
}

json::object show_node_map(BrowseRequest& request) {
  const std::vector<MeasuredNode> nodes = nodes_asked_for(request);
  std::vector<std::size_t> cordoned;
  std::vector<std::size_t> nominated;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].row->spec->cordoned) cordoned.push_back(i);
    if (!nodes[i].row->nominees.empty()) nominated.push_back(i);
  }
  return Fields()
      .always("resources", each_part(request.view().queues.front().quota.max,
                                     [](const auto& entry) { return to_json(entry.first); }))
      .always("names", each_part(nodes, [](const MeasuredNode& node) { return to_json(node.row->spec->name); }))
      .always("percents", each_part(nodes, [](const MeasuredNode& node) { return node.percent; }))
      .always("cordoned", cordoned)
      .always("claimed", nominated)
      .take();
}

json::object show_node(BrowseRequest& request) {
  const ClusterView& view = request.view();
  const NodeRow* node = find_node(view, request.path_value("name"));
  if (node == nullptr) return refuse_node(request, request.path_value("name"));
  return Fields()
      .always("node", node_part({node, fullness_of(*node, "")}))
      .always("labels", node->spec->labels)
      .always("taints", each_part(node->spec->taints, taint_part))
      .always("claimants", each_part(node->nominees, [&view](RowIndex pod) { return pod_part(view, view.pods[pod]); }))
      .take();
}

}  // namespace alicorn::api::browse
