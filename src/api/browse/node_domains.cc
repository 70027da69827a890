#include "api/browse/node_domains.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

namespace alicorn::api::browse {
namespace {

struct DomainOrder {
  bool operator()(const std::string& a, const std::string& b) const {
    return a.empty() != b.empty() ? b.empty() : strverscmp(a.c_str(), b.c_str()) < 0;
  }
};

std::string domain_name_of(const NodeSpec& node, std::span<const std::string> wider, std::string_view level) {
  const std::string* own = find_value(node.labels, level);
  if (own == nullptr) return "";
  std::string name;
  for (const std::string& label : wider) {
    if (const std::string* value = find_value(node.labels, label)) name += *value + " / ";
  }
  return name + *own;
}

}  // namespace

std::vector<NodeDomain> domains_of(const ClusterView& view, std::span<const RowIndex> nodes, std::string_view level) {
  const std::vector<std::string>& levels = view.configuration->settings.topology_levels;
  const auto listed = std::ranges::find(levels, level);
  const std::span<const std::string> wider(levels.begin(), listed == levels.end() ? levels.begin() : listed);
  std::map<std::string, std::vector<RowIndex>, DomainOrder> by_name;
  for (const RowIndex node : nodes) by_name[domain_name_of(*view.nodes[node].spec, wider, level)].push_back(node);
  std::vector<NodeDomain> domains;
  domains.reserve(by_name.size());
  for (auto& [name, members] : by_name) domains.push_back({name, std::move(members)});
  return domains;
}

std::string_view default_level_of(const ClusterView& view) {
  const std::span<const std::string> levels = view.configuration->settings.topology_levels;
  for (std::size_t count = levels.size(); count > 0; --count) {
    const std::string& level = levels[count - 1];
    absl::flat_hash_set<std::string> seen;
    for (const NodeRow& node : view.nodes) {
      std::string name = domain_name_of(*node.spec, levels.first(count - 1), level);
      if (!name.empty() && !seen.insert(std::move(name)).second) return level;
    }
  }
  return {};
}

}  // namespace alicorn::api::browse
