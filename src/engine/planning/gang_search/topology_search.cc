#include "engine/planning/gang_search/topology_search.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>
#include <queue>
#include <utility>

#include "engine/planning/gang_search/member_packer.h"

namespace alicorn::engine {
namespace {

// Two domains whose scores differ only by rounding are equal, so that the tighter one wins.
MemberCost rounded(MemberCost cost) {
  constexpr double kSteps = 1e6;
  cost.score = std::round(cost.score * kSteps);
  return cost;
}

bool is_partial(const MemberSet& set) { return set.placed.empty() && std::ssize(set.waiting) < set.full_size; }

bool has_partial_slice(const MemberSet& set) {
  return is_partial(set) || std::ranges::any_of(set.subsets, has_partial_slice);
}

void name_domain(const DomainTree::Domain& domain, const TopologyLevels& levels, DomainInTheWay& closest) {
  const Node& node = **std::ranges::min_element(domain.nodes, {}, &Node::name);
  closest.is_named_by_node = std::ranges::count(levels, closest.level) == 0;
  closest.closest = closest.is_named_by_node ? fmt::format("the {} of {}", closest.level, node.name)
                                             : domain_name(node, closest.level, levels);
}

// Within each shape, the lowest rank gets the first of the nodes that were chosen. The members are by rank.
std::vector<Pod*> ranks_along(std::span<Node* const> nodes, std::span<Pod* const> members,
                              std::span<const Placement> placements) {
  absl::flat_hash_map<const Node*, std::size_t> positions;
  for (const Placement& placement : placements) positions[placement.node] = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (const auto used = positions.find(nodes[i]); used != positions.end()) used->second = i;
  }
  std::vector<std::size_t> by_position(placements.size());
  std::iota(by_position.begin(), by_position.end(), 0);
  std::ranges::stable_sort(by_position, {}, [&](std::size_t i) { return positions[placements[i].node]; });
  absl::flat_hash_map<const PodSet*, std::queue<Pod*>> by_shape;
  for (Pod* member : members) by_shape[member->pod_set].push(member);
  std::vector<Pod*> pods(placements.size());
  for (const std::size_t i : by_position) {
    std::queue<Pod*>& alike = by_shape[placements[i].pod->pod_set];
    pods[i] = alike.front();
    alike.pop();
  }
  return pods;
}

}  // namespace

struct TopologySearch::Shortlist {
  using Offer = std::pair<MemberCost, std::size_t>;  // With the domain's place in the list.

  const MemberSet* made_for = nullptr;
  std::unique_ptr<DomainChoices> choices;
  DomainChoices::Domains domains;
  bool keeps_node_order = false;  // Of the parent's domain, so that one slice follows another.
  std::size_t last_used = 0;
  // A domain that has not been tried costs nothing, so it is tried before any is chosen.
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;

  bool serves(const MemberSet& set) const {
    return keeps_node_order && set.placed.empty() && !is_partial(set) && !is_partial(*made_for) &&
           set.required == made_for->required && set.preferred == made_for->preferred;
  }
};

TopologySearch::TopologySearch(const Unit& gang, NodeIndex& index, GangTrial& placed)
    : gang_(gang),
      index_(index),
      placed_(placed),
      all_(member_sets_of(gang.pods(), index.topology_levels())),
      members_to_come_(gang.others_of_slice()),
      budget_(index.work(), kMostVisits) {
  index.work().visits += gang.application().pods.size();
  // Sets with running members have no choice, and large ones have least.
  std::ranges::stable_sort(all_.subsets, std::greater(),
                           [](const MemberSet& set) { return std::pair(!set.placed.empty(), set.waiting.size()); });
}

// Members that come later must join their slice, so it should begin only where there is room for them too. A surplus
// member is in no hurry, and begins none that those who wait could not complete.
bool TopologySearch::run(Nodes nodes) {
  if (!placed_.goal().cost && has_partial_slice(all_)) {
    const std::int64_t waiting = std::exchange(members_to_come_, std::numeric_limits<std::int32_t>::max());
    const bool fits = place_content(all_, nodes);
    members_to_come_ = waiting;
    if (fits) return true;
  }
  return place_content(all_, nodes);
}

std::int64_t TopologySearch::slots_needed(const MemberSet& set) const {
  return is_partial(set) && members_to_come_ != 0 ? std::min(set.full_size, std::ssize(set.waiting) + members_to_come_)
                                                  : 0;
}

bool TopologySearch::place_content(const MemberSet& set, Nodes nodes) {
  const std::size_t before = placed_.size();
  const bool subsets_fit = place_subsets(set, nodes);
  if (subsets_fit && pack(set.rest, nodes)) return true;
  placed_.take_back_to(before);
  // The subsets may have taken the only nodes that suit the rest.
  if (subsets_fit && !set.subsets.empty() && pack(set.rest, nodes) && place_subsets(set, nodes)) return true;
  placed_.take_back_to(before);
  return false;
}

// On failure the caller takes back those that did fit.
bool TopologySearch::place_subsets(const MemberSet& set, Nodes nodes) {
  const auto place = [&](const MemberSet& subset, Shortlist& shortlist) {
    return placed_.goal().cost ? place_in_cheapest(subset, shortlist) : place_in_first(subset, shortlist);
  };
  Shortlist shortlist;
  for (const MemberSet& subset : set.subsets) {
    if (shortlist.serves(subset) && place(subset, shortlist)) continue;
    if (budget_.is_spent()) return false;
    shortlist = shortlist_for(subset, nodes, /*is_outermost=*/&set == &all_);
    if (!place(subset, shortlist)) return false;
  }
  return true;
}

TopologySearch::Shortlist TopologySearch::shortlist_for(const MemberSet& set, Nodes nodes, bool is_outermost) const {
  Shortlist shortlist{.made_for = &set, .choices = std::make_unique<DomainChoices>(set, nodes, index_, placed_)};
  const DomainChoices& choices = *shortlist.choices;
  if (const Node* anchor = set.anchor()) {
    shortlist.domains = choices.around(*anchor);
  } else if (!is_outermost) {
    shortlist.domains = choices.in_order();
    shortlist.keeps_node_order = true;
  } else {
    shortlist.domains = placed_.goal().cost ? choices.least_room_first() : tightest_for(set, choices);
  }
  std::erase_if(shortlist.domains, [&](const DomainTree::Domain* domain) { return domain->slots < slots_needed(set); });
  if (!placed_.goal().cost) return shortlist;
  for (std::size_t i = 0; i < shortlist.domains.size(); ++i) shortlist.offers.emplace(MemberCost(), i);
  return shortlist;
}

// The first members choose the domain for the later ones too: those that wait, that were lost, or of which only
// minResources tells.
DomainChoices::Domains TopologySearch::tightest_for(const MemberSet& set, const DomainChoices& choices) const {
  const Application& application = gang_.application();
  Resources wanted;
  for (const Pod* pod : set.waiting) wanted += *pod->size;
  if (!application.pod_group || all_.subsets.size() != 1) return choices.tightest_first(choices.members_in(wanted));
  const PodGroup& group = *application.pod_group;
  Resources later;
  for (const Vacancy& vacancy : group.run.vacancies) later += vacancy.size;
  later.raise_to(application.pending);
  if (group.placed == 0) later.raise_to(group.min_resources);
  later -= gang_.size();
  wanted += later;
  DomainChoices::Domains domains = choices.tightest_first(choices.members_in(wanted));
  // A launcher is too small to count as a member, and still needs its room.
  const auto has_room_for_all = [&](const DomainTree::Domain* domain) {
    return std::ranges::all_of(wanted, [&](const auto& entry) {
      Total room = 0;
      for (const Node* node : domain->nodes) room += placed_.trial().room(*node, entry.name, placed_.goal().room);
      return room >= entry.amount;
    });
  };
  if (!later.empty()) std::ranges::stable_partition(domains, has_room_for_all);
  return domains;
}

bool TopologySearch::place_in(const MemberSet& set, const DomainTree::Domain& domain, const Shortlist& shortlist) {
  if (shortlist.keeps_node_order) return place_content(set, domain.nodes);
  return place_content(set, shortlist.choices->tree().fill_order(domain, std::ssize(set.waiting)));
}

bool TopologySearch::place_in_first(const MemberSet& set, Shortlist& shortlist) {
  for (std::size_t i = shortlist.last_used; i < shortlist.domains.size() && !budget_.is_spent(); ++i) {
    shortlist.last_used = i;
    if (place_in(set, *shortlist.domains[i], shortlist)) return true;
  }
  return false;
}

// A domain's cost changes only when members go there, so one slice's findings mostly hold for the next.
bool TopologySearch::place_in_cheapest(const MemberSet& set, Shortlist& shortlist) {
  const std::size_t before = placed_.size();
  while (!shortlist.offers.empty()) {
    const auto [last_cost, i] = shortlist.offers.top();
    shortlist.offers.pop();
    const bool is_untried = last_cost == MemberCost();
    if ((is_untried && budget_.is_spent()) || !place_in(set, *shortlist.domains[i], shortlist)) continue;
    shortlist.offers.emplace(rounded(placed_.cost_from(before)), i);
    if (shortlist.offers.top().second == i || (!is_untried && budget_.is_spent())) return true;
    placed_.take_back_to(before);
  }
  return false;
}

bool TopologySearch::pack(std::span<Pod* const> members, Nodes nodes) {
  if (members.empty()) return true;
  const std::size_t before = placed_.size();
  if (!MemberPacker(members, index_, placed_, nodes).run()) return false;
  placed_.reassign(before, ranks_along(nodes, members, std::span(placed_.placements()).subspan(before)));
  return true;
}

std::optional<DomainInTheWay> TopologySearch::closest_domain() {
  std::vector<Node*> nodes;
  index_.order().first([&](Node& node) {
    nodes.push_back(&node);
    return false;
  });
  const std::size_t before = placed_.size();
  std::optional<DomainInTheWay> closest = closest_for_subsets(all_, nodes);
  placed_.take_back_to(before);
  return closest;
}

std::optional<DomainInTheWay> TopologySearch::closest_for_subsets(const MemberSet& set, Nodes nodes) {
  for (const MemberSet& subset : set.subsets) {
    Shortlist shortlist = shortlist_for(subset, nodes, /*is_outermost=*/&set == &all_);
    if (place_in_first(subset, shortlist)) continue;
    if (budget_.is_spent()) break;
    return subset.required.empty() ? closest_for_subsets(subset, nodes) : closest_for(subset, nodes);
  }
  return std::nullopt;
}

DomainInTheWay TopologySearch::closest_for(const MemberSet& set, Nodes nodes) {
  const DomainChoices choices(set, nodes, index_, placed_);
  const Node* anchor = set.anchor();
  const DomainChoices::Domains own = anchor != nullptr ? choices.around(*anchor) : DomainChoices::Domains();
  const DomainTree::Domain* domain = own.empty() ? choices.roomiest(index_) : own.back();
  DomainInTheWay closest{
      .level = std::string(set.required), .members = set.waiting.size(), .has_other_members = !own.empty()};
  Resources lacking;
  for (const Pod* pod : set.waiting) lacking += *pod->size;
  if (domain != nullptr) name_domain(*domain, index_.topology_levels(), closest);
  if (domain != nullptr && domain->slots < slots_needed(set)) {
    closest.members = static_cast<std::size_t>(slots_needed(set));
    closest.members_with_room = static_cast<std::size_t>(domain->slots);
    lacking = {};
    lacking.add_multiple(*set.waiting.front()->size, slots_needed(set) - domain->slots);
  } else if (domain != nullptr) {
    const std::size_t before = placed_.size();
    const std::vector<Node*> in_order = choices.tree().fill_order(*domain, std::ssize(set.waiting));
    if (place_subsets(set, in_order) && !set.rest.empty())
      MemberPacker(set.rest, index_, placed_, in_order).run_first_attempt();
    for (const Placement& placement : std::span(placed_.placements()).subspan(before)) lacking -= *placement.pod->size;

    closest.members_with_room = placed_.size() - before;
  }
  closest.lacking = lacking.to_map();
  return closest;
}

}  // namespace alicorn::engine
