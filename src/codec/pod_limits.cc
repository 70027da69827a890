#include "codec/pod_limits.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/limits.h"

namespace alicorn::codec {
namespace {

// The names, keys and values in a part of a pod: how many there are, and how long the longest is.
struct Texts {
  std::size_t count = 0;
  std::size_t longest = 0;

  template <typename... Parts>
  static Texts in(const Parts&... parts) {
    Texts texts;
    (texts.add(parts), ...);
    return texts;
  }

  void add(const std::string& text) {
    ++count;
    longest = std::max(longest, text.size());
  }
  template <typename Item>
  void add(const std::vector<Item>& items) {
    for (const Item& item : items) add(item);
  }
  void add_all(const auto&... parts) { (add(parts), ...); }

  void add(const StringMap& map) {
    for (const auto& [key, value] : map) add_all(key, value);
  }
  void add(const Requirement& requirement) { add_all(requirement.key, requirement.values); }
  void add(const NodeSelectorTerm& term) { add_all(term.labels, term.fields); }
  void add(const Toleration& toleration) { add_all(toleration.key, toleration.value.value_or("")); }
  void add(const PodSelector& selector) { add_all(selector.labels, selector.namespaces, selector.namespace_labels); }
  void add(const Weighted<NodeSelectorTerm>& preferred) { add(preferred.term); }
  void add(const Weighted<AffinityTerm>& preferred) { add_all(preferred.term.selector, preferred.term.topology_key); }
  void add(const SpreadConstraint& spread) { add_all(spread.selector, spread.topology_key); }
  void add(const HostPort& port) { add_all(port.protocol, port.address); }
  void add(const ClaimUse& claim) { add(claim.key); }
  void add(const InlineDisk& disk) { add(disk.identity); }
  void add(const CsiVolume& volume) { add(volume.handle); }
};

template <typename Part, typename Item>
void keep_only(Shared<Part>& part, std::vector<Item> Part::* list, const auto& keeps) {
  const std::vector<Item>& items = (*part).*list;
  const auto first_dropped = std::ranges::find_if_not(items, keeps);
  if (first_dropped == items.end()) return;
  // The kept items are copied to a new list, since an item moved over a dropped one would keep that one's memory.
  std::vector<Item> kept(items.begin(), first_dropped);
  std::copy_if(first_dropped + 1, items.end(), std::back_inserter(kept), keeps);
  part.edit().*list = std::move(kept);
}

void limit_labels(PodSpec& pod, LimitCheck& check) {
  if (check.count(pod.labels.size(), limits::kLabels, "labels")) return;
  const Shared<StringMap> all = pod.labels.to_map();
  pod.labels = StringMap(all->begin(), all->begin() + limits::kLabels);
}

void limit_requests(PodSpec& pod, LimitCheck& check) {
  if (!pod.node_name.empty() || check.count(pod.requests->size(), limits::kResourceNames, "resource names")) return;
  ResourceMap standard;
  for (const std::string_view name : {kVcore, kMemory, kPods}) {
    if (const Amount* amount = find_value(*pod.requests, name)) standard[std::string(name)] = *amount;
  }
  pod.requests = std::move(standard);
}

void limit_node_filter(PodSpec& pod, LimitCheck& check) {
  const NodeFilterSpec& filter = pod.node_filter;
  std::size_t requirements = filter.selector.size();
  Texts texts = Texts::in(filter.selector);
  if (filter.affinity) {
    for (const NodeSelectorTerm& term : *filter.affinity) {
      requirements += std::max<std::size_t>(term.labels.size() + term.fields.size(), 1);
    }
    texts.add(*filter.affinity);
  }
  const std::size_t longest = std::max(texts.longest, Texts::in(filter.tolerations, filter.required_node).longest);
  const bool within =
      check.count(filter.tolerations.size(), limits::kTolerations, "tolerations") &&
      check.count(requirements, limits::kNodeRequirements, "entries in nodeSelector and required node affinity") &&
      check.count(texts.count, limits::kNodeValues, "keys and values in nodeSelector and required node affinity") &&
      check.length(longest, limits::kNameBytes,
                   "A key or value in the pod's nodeSelector, node affinity or tolerations");
  if (!within) pod.node_filter = {};
}

// A term is kept or dropped whole, since a part of a selector would select more. Anti-affinity comes first: it is all
// that still keeps others away once a pod is bound.
void limit_pod_affinity(PodSpec& pod, LimitCheck& check) {
  std::size_t terms = 0;
  std::size_t values = 0;
  const auto fits = [&](const auto& term) {
    const Texts texts = Texts::in(term.selector, term.topology_key);
    const bool within =
        check.count(terms + 1, limits::kPodAffinityTerms, "required affinity terms and spread constraints") &&
        check.count(values + texts.count, limits::kSelectorValues,
                    "keys, values and namespaces in required affinity terms and spread constraints") &&
        check.length(texts.longest, limits::kNameBytes, "A key or value in an affinity term or spread constraint");
    terms += within ? 1 : 0;
    values += within ? texts.count : 0;
    return within;
  };
  keep_only(pod.peer_rules, &PeerRulesSpec::anti_affinity, fits);
  keep_only(pod.peer_rules, &PeerRulesSpec::affinity, fits);
  keep_only(pod.peer_rules, &PeerRulesSpec::spread, fits);
}

// A pod can do without its preferences, so their excess holds none. Terms about pods come first, since they also count
// for other pods.
void limit_preferences(PodSpec& pod) {
  std::size_t terms = 0;
  std::size_t values = 0;
  const auto fits_in = [&](std::size_t most_values) {
    return [&terms, &values, most_values](const auto& term) {
      const Texts texts = Texts::in(term);
      const bool within =
          terms < limits::kPreferredTerms && values + texts.count <= most_values && texts.longest <= limits::kNameBytes;
      terms += within ? 1 : 0;
      values += within ? texts.count : 0;
      return within;
    };
  };
  keep_only(pod.preferences, &PreferencesSpec::pods, fits_in(limits::kSelectorValues));
  keep_only(pod.preferences, &PreferencesSpec::spread, fits_in(limits::kSelectorValues));
  terms = values = 0;
  keep_only(pod.preferences, &PreferencesSpec::nodes, fits_in(limits::kPreferredNodeValues));
}

void limit_ports_and_volumes(PodSpec& pod, LimitCheck& check) {
  std::size_t items = 0;
  const auto fits = [&](const auto& item) {
    return check.length(Texts::in(item).longest, limits::kNameBytes, "A name or address of a host port or volume") &&
           check.count(++items, limits::kPortsAndVolumes, "host ports, claims and inline disks");
  };
  keep_only(pod.peer_rules, &PeerRulesSpec::host_ports, fits);
  keep_only(pod.volumes, &VolumeNeeds::claims, fits);
  keep_only(pod.volumes, &VolumeNeeds::disks, fits);
  items = 0;  // The count restarts, since most attachments are also disks.
  keep_only(pod.volumes, &VolumeNeeds::inline_attachments, fits);
}

void limit_gates(PodSpec& pod, LimitCheck& check) {
  if (check.count(pod.gates->size(), limits::kSchedulingGates, "scheduling gates")) return;
  pod.gates = std::vector(pod.gates->begin(), pod.gates->begin() + limits::kSchedulingGates);
}

}  // namespace

void apply_limits(PodSpec& pod, LimitCheck& check) {
  limit_labels(pod, check);
  limit_requests(pod, check);
  limit_node_filter(pod, check);
  limit_pod_affinity(pod, check);
  limit_preferences(pod);
  limit_ports_and_volumes(pod, check);
  limit_gates(pod, check);
}

LabelSelector within_limits(LabelSelector selector) {
  const Texts texts = Texts::in(selector);
  if (texts.count > limits::kSelectorValues || texts.longest > limits::kNameBytes) return matching_nothing();
  return selector;
}

}  // namespace alicorn::codec
