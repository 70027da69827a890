#include "harness/laws/naive_rules.h"

#include <algorithm>
#include <limits>

namespace alicorn::test {

namespace {

bool holds(const Requirement& requirement, const StringMap& labels) {
  const std::string* value = find_value(labels, requirement.key);
  const bool listed = value != nullptr && std::ranges::count(requirement.values, *value) != 0;
  switch (requirement.op) {
    case Operator::In: return listed;
    case Operator::NotIn: return !listed;
    case Operator::Exists: return value != nullptr;
    case Operator::DoesNotExist: return value == nullptr;
    case Operator::Gt: return value != nullptr && std::stoi(*value) > std::stoi(requirement.values[0]);
    case Operator::Lt: return value != nullptr && std::stoi(*value) < std::stoi(requirement.values[0]);
    case Operator::Unknown: break;
  }
  return false;
}

bool tolerates_all(const NodeFilterSpec& filter, const NodeSpec& node) {
  return std::ranges::all_of(node.taints, [&](const Taint& taint) { return is_tolerated(filter, taint); });
}

struct NaivePeers {
  const ClusterView& view;
  const Heard& heard;
  const PodSpec& pod;
  const NodeSpec& node;

  bool selects(const PodSelector& selector, const PodSpec& other) const {
    return naively_selects(heard, selector, other);
  }

  bool any_placed(auto test) const {
    return std::ranges::any_of(
        view.pods, [&](const PodRow& row) { return row.node && test(*row.spec, *view.nodes[*row.node].spec); });
  }

  bool repels(const PodSpec& owner, const PodSpec& other, const NodeSpec& there) const {
    return std::ranges::any_of(owner.peer_rules->anti_affinity, [&](const AffinityTerm& term) {
      return share_domain(term.topology_key, node, there) && selects(term.selector, other);
    });
  }

  bool takes_port_of(const PodSpec& other) const {
    for (const HostPort& a : pod.peer_rules->host_ports) {
      for (const HostPort& b : other.peer_rules->host_ports) {
        const bool same_address = a.address == b.address || a.address.empty() || b.address.empty();
        if (a.port == b.port && a.protocol == b.protocol && same_address) return true;
      }
    }
    return false;
  }

  bool meets_pod_affinity() const {
    const std::vector<AffinityTerm>& terms = pod.peer_rules->affinity;
    const auto matches_all = [&](const PodSpec& other) {
      return std::ranges::all_of(terms, [&](const AffinityTerm& term) { return selects(term.selector, other); });
    };
    const auto exists = [&](const AffinityTerm& term) {
      return any_placed([&](const PodSpec& other, const NodeSpec& there) {
        return there.labels.contains(term.topology_key) && matches_all(other);
      });
    };
    const bool is_first = matches_all(pod) && std::ranges::none_of(terms, exists);
    return std::ranges::all_of(terms, [&](const AffinityTerm& term) {
      if (is_first) return node.labels.contains(term.topology_key);
      return any_placed([&](const PodSpec& other, const NodeSpec& there) {
        return share_domain(term.topology_key, node, there) && matches_all(other);
      });
    });
  }

  bool is_eligible(const SpreadConstraint& constraint, const NodeSpec& there) const {
    const auto has_key = [&](const SpreadConstraint& any) { return there.labels.contains(any.topology_key); };
    return std::ranges::all_of(pod.peer_rules->spread, has_key) &&
           (!constraint.honours_affinity || is_selected(pod.node_filter, there)) &&
           (!constraint.honours_taints || tolerates_all(pod.node_filter, there));
  }

  bool keeps(const SpreadConstraint& constraint) const {
    const std::string& key = constraint.topology_key;
    if (!node.labels.contains(key)) return false;
    std::map<std::string, int> counts;
    for (const NodeRow& row : view.nodes) {
      if (!is_eligible(constraint, *row.spec)) continue;
      int& count = counts[*find_value(row.spec->labels, key)];
      for (const RowIndex index : row.pods) {
        const PodSpec& other = *view.pods[index].spec;
        count += !other.deleting && selects(constraint.selector, other) ? 1 : 0;
      }
    }
    int least = std::cmp_less(counts.size(), constraint.min_domains) ? 0 : std::numeric_limits<int>::max();
    for (const auto& [domain, count] : counts) least = std::min(least, count);
    return counts[*find_value(node.labels, key)] + (selects(constraint.selector, pod) ? 1 : 0) - least <=
           constraint.max_skew;
  }
};

}  // namespace

bool all_hold(const std::vector<Requirement>& requirements, const StringMap& labels) {
  return std::ranges::all_of(requirements, [&](const Requirement& r) { return holds(r, labels); });
}

bool any_holds(const std::optional<std::vector<NodeSelectorTerm>>& terms, const NodeSpec& node) {
  return !terms || std::ranges::any_of(*terms, [&](const NodeSelectorTerm& term) {
    return all_hold(term.labels, node.labels) && all_hold(term.fields, {{"metadata.name", node.name}});
  });
}

bool is_selected(const NodeFilterSpec& filter, const NodeSpec& node) {
  for (const auto& [key, value] : filter.selector) {
    if (!holds({.key = key, .values = {value}}, node.labels)) return false;
  }
  return any_holds(filter.affinity, node) && (filter.required_node.empty() || filter.required_node == node.name);
}

bool is_tolerated(const NodeFilterSpec& filter, const Taint& taint) {
  return std::ranges::any_of(filter.tolerations, [&](const Toleration& t) {
    return (t.key.empty() || t.key == taint.key) && t.value.value_or(taint.value) == taint.value &&
           t.effect.value_or(taint.effect) == taint.effect;
  });
}

bool share_domain(const std::string& key, const NodeSpec& a, const NodeSpec& b) {
  return a.labels.contains(key) && b.labels.contains(key) && *find_value(a.labels, key) == *find_value(b.labels, key);
}

bool naively_selects(const Heard& heard, const PodSelector& selector, const PodSpec& other) {
  return all_hold(selector.labels, other.labels.to_map()) &&
         (std::ranges::count(selector.namespaces, other.namespace_name) != 0 ||
          all_hold(selector.namespace_labels, heard.namespace_labels.at(other.namespace_name)));
}

bool naively_passes_filter(const PodSpec& pod, const NodeSpec& node) {
  const NodeFilterSpec& filter = pod.node_filter;
  const auto is_declared = [&](const std::string& name) {
    return std::ranges::count(node.declared_features, name) != 0;
  };
  const bool passes_cordon = !node.cordoned || is_tolerated(filter, Taint{.key = "node.kubernetes.io/unschedulable"});
  return passes_cordon && tolerates_all(filter, node) && is_selected(filter, node) &&
         std::ranges::all_of(filter.features, is_declared);
}

bool naively_suits_peers(const ClusterView& view, const Heard& heard, const PodSpec& pod, const NodeSpec& node) {
  const NaivePeers peers{.view = view, .heard = heard, .pod = pod, .node = node};
  const bool clashes = peers.any_placed([&](const PodSpec& other, const NodeSpec& there) {
    return (&there == &node && peers.takes_port_of(other)) || peers.repels(pod, other, there) ||
           peers.repels(other, pod, there);
  });
  return !clashes && peers.meets_pod_affinity() &&
         std::ranges::all_of(pod.peer_rules->spread, [&](const SpreadConstraint& c) { return peers.keeps(c); });
}

}  // namespace alicorn::test
