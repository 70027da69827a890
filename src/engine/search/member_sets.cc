#include "engine/search/member_sets.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <tuple>
#include <utility>

#include "constraints/label_selector.h"

namespace alicorn::engine {
namespace {

const TopologyRequest& request_of(const Pod& pod) {
  if (pod.group != nullptr) return pod.group->topology;
  const TopologyRequest& own = pod.spec->membership->topology;
  const PodGroup* group = pod.application->pod_group.get();
  return own.is_set() || group == nullptr || !group->spec ? own : group->spec->topology;
}

const SubGroupPolicy* sub_group_of(const Pod& pod) {
  const PodGroup* group = pod.application->pod_group.get();
  if (group == nullptr || !group->spec) return nullptr;
  const auto policy = std::ranges::find_if(group->spec->sub_groups, [&](const SubGroupPolicy& candidate) {
    return constraints::matches(candidate.selector, pod.spec->labels);
  });
  return policy == group->spec->sub_groups.end() ? nullptr : &*policy;
}

bool asks_for_topology(const Pod& pod) {
  return pod.application->has_gang() && !pod.is_daemon() && (request_of(pod).is_set() || sub_group_of(pod) != nullptr);
}

// A tier above the widest level is the whole cluster.
std::string_view label_of(const TopologyLevel& level, const TopologyLevels& levels) {
  if (level.tier == 0 || level.tier > std::ssize(levels)) return level.label;
  return levels[levels.size() - static_cast<std::size_t>(level.tier)];
}

MemberSet set_for(const TopologyRequest& request, const TopologyLevels& levels) {
  return {.required = label_of(request.required, levels), .preferred = label_of(request.preferred, levels)};
}

// Where a member runs or is about to. Null if it is on its way out.
const Node* node_of(const Pod& pod) {
  if (pod.nomination != nullptr && pod.nomination->is_imminent()) return pod.nominated_node;
  return pod.is_leaving() ? nullptr : pod.node;
}

// Moves the members for which `key_of` has a key into subsets, one for each key that a waiting member has.
template <typename KeyOf, typename MakeSet>
void divide(MemberSet& set, KeyOf key_of, MakeSet make_set) {
  std::map<typename std::invoke_result_t<KeyOf, const Pod&>::value_type, std::size_t> places;
  for (Pod* pod : set.waiting) {
    const auto key = key_of(*pod);
    if (!key) {
      set.rest.push_back(pod);
      continue;
    }
    const auto [place, is_new] = places.try_emplace(*key, set.subsets.size());
    if (is_new) set.subsets.push_back(make_set(*pod));
    set.subsets[place->second].waiting.push_back(pod);
  }
  for (const Pod* pod : set.placed) {
    const auto key = key_of(*pod);
    if (const auto place = key ? places.find(*key) : places.end(); place != places.end()) {
      set.subsets[place->second].placed.push_back(pod);
    }
  }
}

void divide_by_sub_group(MemberSet& set, const TopologyLevels& levels) {
  using Key = std::pair<const SubGroupPolicy*, std::vector<std::string_view>>;
  const auto key_of = [](const Pod& pod) -> std::optional<Key> {
    Key key(sub_group_of(pod), {});
    if (key.first == nullptr) return std::nullopt;
    for (const std::string& label : key.first->label_keys) {
      const std::string* value = pod.spec->labels.find(label);
      if (value == nullptr) return std::nullopt;
      key.second.emplace_back(*value);
    }
    return key;
  };
  divide(set, key_of, [&](const Pod& pod) {
    MemberSet subset = set_for(sub_group_of(pod)->topology, levels);
    subset.full_size = sub_group_of(pod)->size;
    return subset;
  });
  for (MemberSet& subset : set.subsets) subset.rest = subset.waiting;
}

// Makes a subset of each domain in which a slice lacks members, and fills it. Returns the members that are left.
std::vector<Pod*> refill_slices(MemberSet& set, const TopologySlice& slice, const TopologyLevels& levels) {
  const auto size = static_cast<std::size_t>(slice.size);
  const auto number_of = [&](const Pod* pod) {
    return std::pair(pod->spec->rank.job, pod->spec->rank.index / slice.size);
  };
  const auto has_gap = [&](const MemberSet& part) { return (part.placed.size() + part.waiting.size()) % size != 0; };
  std::map<std::string, MemberSet> by_domain;
  absl::flat_hash_map<std::pair<std::int32_t, std::int64_t>, MemberSet*> by_number;
  for (const Pod* pod : set.placed) {
    MemberSet& part = by_domain[domain_name(*node_of(*pod), slice.label, levels)];
    part.required = slice.label;
    part.placed.push_back(pod);
    if (pod->spec->rank.is_set()) by_number[number_of(pod)] = &part;
  }
  std::vector<Pod*> left;
  for (Pod* pod : set.waiting) {
    const auto own = pod->spec->rank.is_set() ? by_number.find(number_of(pod)) : by_number.end();
    (own != by_number.end() && has_gap(*own->second) ? own->second->waiting : left).push_back(pod);
  }
  for (auto& [name, part] : by_domain) {
    // Members whose ranks name no slice fill any gap, as long as they cannot make up whole slices of their own.
    for (; has_gap(part) && left.size() % size != 0; left.erase(left.begin())) part.waiting.push_back(left.front());
    if (!part.waiting.empty()) set.subsets.push_back(std::move(part));
  }
  return left;
}

void divide_into_slices(MemberSet& set, std::span<const TopologySlice> layers, const TopologyLevels& levels) {
  if (layers.empty()) {
    set.rest = set.waiting;
    return;
  }
  const TopologySlice& slice = layers.front();
  for (std::int64_t position = 0; Pod* pod : refill_slices(set, slice, levels)) {
    if (position++ % slice.size == 0) set.subsets.push_back({.required = slice.label, .full_size = slice.size});
    set.subsets.back().waiting.push_back(pod);
  }
  for (MemberSet& subset : set.subsets) divide_into_slices(subset, layers.subspan(1), levels);
}

bool has_lower_rank(const Pod* a, const Pod* b) {
  if (a->spec->rank != b->spec->rank) return a->spec->rank < b->spec->rank;
  return a->spec->membership->pod_group ? MostNeededFirst()(a, b) : OldestFirst()(a, b);
}

using NodesByPod = absl::flat_hash_map<const Pod*, const Node*>;

bool keeps_its_domains(const MemberSet& set, const NodesByPod& nodes, const TopologyLevels& levels) {
  if (!set.required.empty()) {
    const Node* anchor = set.anchor();
    const std::string name =
        domain_name(anchor != nullptr ? *anchor : *nodes.at(set.waiting.front()), set.required, levels);
    const auto is_inside = [&](const Pod* pod) { return domain_name(*nodes.at(pod), set.required, levels) == name; };
    if (name.empty() || !std::ranges::all_of(set.waiting, is_inside)) return false;
  }
  return std::ranges::all_of(set.subsets,
                             [&](const MemberSet& subset) { return keeps_its_domains(subset, nodes, levels); });
}

}  // namespace

std::size_t topology_class_of(const Pod& pod) {
  if (!asks_for_topology(pod)) return 0;
  if (pod.is_placed_with_gang()) return 1;
  const TopologyRequest& request = request_of(pod);
  std::string text = fmt::format("{} {} {}", request.required.label, request.preferred.label, request.pod_set);
  for (const TopologySlice& slice : request.slices) {
    text += fmt::format(" {} {} {} {}", slice.label, slice.size, pod.spec->rank.job, pod.spec->rank.index / slice.size);
  }
  if (const SubGroupPolicy* policy = sub_group_of(pod)) {
    text += fmt::format(" {}", policy - pod.application->pod_group->spec->sub_groups.data());
    for (const std::string& key : policy->label_keys) {
      const std::string* value = pod.spec->labels.find(key);
      text += value != nullptr ? " =" + *value : " ";
    }
  }
  return std::hash<std::string>()(text) | 1U;
}

std::string_view level_required_by_all(std::span<Pod* const> members, const TopologyLevels& levels) {
  const TopologyRequest& request = request_of(*members.front());
  const auto asks_the_same = [&](const Pod* pod) { return asks_for_topology(*pod) && request_of(*pod) == request; };
  return std::ranges::all_of(members, asks_the_same) ? label_of(request.required, levels) : std::string_view();
}

std::vector<std::string_view> labels_down_to(std::string_view level, const TopologyLevels& levels) {
  const auto own = std::ranges::find(levels, level);
  return own == levels.end() ? std::vector{level} : std::vector<std::string_view>(levels.begin(), own + 1);
}

std::string domain_name(const Node& node, std::string_view level, const TopologyLevels& levels) {
  if (!node.spec->labels.contains(level)) return "";
  std::string name;
  for (const std::string_view label : labels_down_to(level, levels)) {
    const std::string* value = find_value(node.spec->labels, label);
    name += fmt::format("{}{}", name.empty() ? "" : "/", value == nullptr || value->empty() ? "-" : *value);
  }
  return name;
}

const Node* MemberSet::anchor() const {
  const auto distance = [wanted = waiting.front()->spec->rank](const Pod* pod) {
    const MemberRank& rank = pod->spec->rank;
    return std::tuple(std::abs(rank.job - wanted.job), std::abs(std::int64_t{rank.index} - wanted.index), pod->serial);
  };
  const Pod* nearest = nullptr;
  for (const Pod* pod : placed) {
    const bool is_nearer = nearest == nullptr || distance(pod) < distance(nearest);
    if (is_nearer && (required.empty() || node_of(*pod)->spec->labels.contains(required))) nearest = pod;
  }
  return nearest != nullptr ? node_of(*nearest) : nullptr;
}

MemberSet member_sets_of(std::vector<Pod*> waiting, const TopologyLevels& levels) {
  std::ranges::sort(waiting, has_lower_rank);
  const absl::flat_hash_set<const Pod*> own(waiting.begin(), waiting.end());
  MemberSet all{.waiting = std::move(waiting)};
  for (const Pod* pod : all.waiting.front()->application->pods) {
    if (node_of(*pod) != nullptr && !own.contains(pod)) all.placed.push_back(pod);
  }
  const auto key_of = [&](const Pod& pod) {
    const TopologyRequest& request = request_of(pod);
    const auto key = std::tuple(label_of(request.required, levels), label_of(request.preferred, levels),
                                std::string_view(request.pod_set), request.slices.empty() ? 0 : request.slices[0].size);
    return asks_for_topology(pod) ? std::optional(key) : std::nullopt;
  };
  divide(all, key_of, [&](const Pod& pod) { return set_for(request_of(pod), levels); });
  for (MemberSet& set : all.subsets) {
    const std::vector<TopologySlice>& layers = request_of(*set.waiting.front()).slices;
    layers.empty() ? divide_by_sub_group(set, levels) : divide_into_slices(set, layers, levels);
  }
  return all;
}

bool meets_required_topology(std::span<const Placement> placements, const TopologyLevels& levels) {
  NodesByPod nodes;
  std::vector<Pod*> pods;
  for (const auto& [pod, node] : placements) {
    nodes[pod] = node;
    pods.push_back(pod);
  }
  return keeps_its_domains(member_sets_of(std::move(pods), levels), nodes, levels);
}

}  // namespace alicorn::engine
