#include "engine/planning/gang_search/domain_choices.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <limits>
#include <string_view>

#include "engine/queueing/pod_set.h"
#include "engine/search/node_search.h"

namespace alicorn::engine {
namespace {

// Members with claims of their own differ in shape, and still compete for the same room.
const Pod& typical_of(const MemberSet& set, std::int64_t& count) {
  absl::flat_hash_map<SizeAndFilter, std::int64_t> counts;
  const Pod* typical = set.waiting.front();
  for (const Pod* pod : set.waiting) {
    const std::int64_t alike = ++counts[size_and_filter_of(pod->pod_set->shape())];
    if (alike <= count) continue;
    count = alike;
    typical = pod;
  }
  return *typical;
}

// The configured levels, with those that only the members name put in where they must be.
std::vector<std::string_view> dividing_labels(const MemberSet& set, const TopologyLevels& levels) {
  std::vector<std::string_view> labels(levels.begin(), levels.end());
  const auto is_new = [&](std::string_view label) { return !label.empty() && std::ranges::count(labels, label) == 0; };
  if (is_new(set.required)) labels.insert(labels.begin(), set.required);
  if (is_new(set.preferred)) {
    labels.insert(set.required.empty() ? labels.begin() : std::ranges::find(labels, set.required) + 1, set.preferred);
  }
  if (!set.subsets.empty() && is_new(set.subsets.back().required)) labels.push_back(set.subsets.back().required);
  return labels;
}

// Only new slices of one size can be counted off.
DomainTree::Slicing slicing_of(const MemberSet& set) {
  if (set.subsets.empty() || !set.rest.empty()) return {};
  const MemberSet& first = set.subsets.front();
  const bool are_alike = std::ranges::all_of(set.subsets, [&](const MemberSet& slice) {
    return slice.required == first.required && slice.waiting.size() == first.waiting.size() && slice.placed.empty() &&
           std::ranges::all_of(slice.waiting, [&](const Pod* pod) { return pod->size == first.waiting.front()->size; });
  });
  return are_alike ? DomainTree::Slicing{first.required, std::ssize(first.waiting)} : DomainTree::Slicing();
}

DomainTree tree_for(const MemberSet& set, const Pod& typical, bool all_are_typical, std::span<Node* const> nodes,
                    NodeIndex& index, const GangTrial& placed) {
  const GangGoal& goal = placed.goal();
  NodeSearch search(index, typical.pod_set->shape(), placed.trial(), goal.room, goal.mask);
  const bool shares_no_node =
      !typical.spec->peer_rules->host_ports.empty() &&
      std::ranges::all_of(set.waiting, [&](const Pod* pod) { return pod->pod_set == typical.pod_set; });
  const auto slots_on = [&](const Node& node) -> std::int64_t {
    if (!search.has_room(node)) return 0;
    Total slots = std::numeric_limits<std::int32_t>::max();
    for (const auto& [resource, amount] : *typical.size) {
      slots = std::min(slots, placed.trial().room(node, resource, goal.room) / amount);
    }
    return shares_no_node ? 1 : saturated(slots);
  };
  std::vector<Node*> labelled;
  std::ranges::copy_if(nodes, std::back_inserter(labelled), [&](const Node* node) {
    return set.required.empty() || node->spec->labels.contains(set.required);
  });
  return {dividing_labels(set, index.topology_levels()), std::move(labelled), slots_on,
          all_are_typical ? slicing_of(set) : DomainTree::Slicing()};
}

}  // namespace

DomainChoices::DomainChoices(const MemberSet& set, std::span<Node* const> nodes, NodeIndex& index,
                             const GangTrial& placed)
    : typical_(typical_of(set, typical_count_)),
      tree_(tree_for(set, typical_, typical_count_ == std::ssize(set.waiting), nodes, index, placed)),
      required_depth_(tree_.depth_of(set.required)),
      preferred_depth_(std::max(tree_.depth_of(set.preferred), required_depth_)) {}

DomainChoices::Domains DomainChoices::tightest_first(std::int64_t wanted) const {
  Domains choices;
  const auto takes_wanted = [&](const DomainTree::Domain* domain) { return domain->slots >= wanted; };
  Domains level;
  for (std::size_t depth = tree_.height() + 1; depth-- > required_depth_;) {
    level = tree_.at_depth(depth);
    std::ranges::stable_sort(level, {}, &DomainTree::Domain::slots);
    std::ranges::copy_if(level, std::back_inserter(choices), takes_wanted);
  }
  std::erase_if(level,
                [&](const DomainTree::Domain* domain) { return takes_wanted(domain) || !could_take_all(*domain); });
  std::ranges::stable_sort(level, std::greater(), &DomainTree::Domain::slots);
  choices.insert(choices.end(), level.begin(), level.end());
  return choices;
}

DomainChoices::Domains DomainChoices::in_order() const { return at_asked_levels(/*by_room=*/false); }
DomainChoices::Domains DomainChoices::least_room_first() const { return at_asked_levels(/*by_room=*/true); }

DomainChoices::Domains DomainChoices::at_asked_levels(bool by_room) const {
  Domains choices;
  const auto add_level = [&](std::size_t depth) {
    Domains level = tree_.at_depth(depth);
    if (by_room) std::erase_if(level, [&](const DomainTree::Domain* domain) { return !could_take_all(*domain); });
    if (by_room) std::ranges::stable_sort(level, {}, &DomainTree::Domain::slots);
    choices.insert(choices.end(), level.begin(), level.end());
  };
  if (preferred_depth_ != required_depth_) add_level(preferred_depth_);
  add_level(required_depth_);
  return choices;
}

DomainChoices::Domains DomainChoices::around(const Node& anchor) const {
  Domains choices;
  for (std::size_t depth = tree_.height() + 1; depth-- > required_depth_;) {
    if (const DomainTree::Domain* domain = tree_.around(anchor, depth)) choices.push_back(domain);
  }
  return choices;
}

// Of domains that are equally full, one whose nodes do not suit the members will never come closer.
const DomainTree::Domain* DomainChoices::roomiest(NodeIndex& index) const {
  const auto suits = [&](const Node* node) { return index.fits_when_empty(typical_.pod_set->shape(), *node); };
  const auto room = [&](const DomainTree::Domain* domain) {
    return std::pair(domain->slots, std::ranges::count_if(domain->nodes, suits));
  };
  const Domains level = tree_.at_depth(required_depth_);
  return level.empty() ? nullptr : *std::ranges::max_element(level, {}, room);
}

std::int64_t DomainChoices::members_in(const Resources& resources) const {
  Total members = 0;
  for (const auto& [resource, amount] : *typical_.size) members = std::max(members, resources[resource] / amount);
  return saturated(members);
}

}  // namespace alicorn::engine
