#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/planning/gang_search/domain_choices.h"
#include "engine/planning/gang_search/gang_trial.h"
#include "engine/queueing/unit.h"
#include "model/explanation.h"

namespace alicorn::engine {

// Places a gang whose members ask for topology. It chooses a domain for each set of members, then one within that for
// each of its slices, and leaves the nodes of a domain to a MemberPacker.
//
// Free room goes by best fit. For a goal with a cost the cheapest domain wins, so holds and victims are all in one.
// Members that run already pin their set to their domain.
class TopologySearch {
 public:
  using Nodes = std::span<Node* const>;

  TopologySearch(const Unit& gang, NodeIndex& index, GangTrial& placed);

  // `nodes` are those that have room for some member.
  bool run(Nodes nodes);
  // Unset if no required level is what keeps the gang out.
  std::optional<DomainInTheWay> closest_domain();

 private:
  // Past this, the best domain so far is taken.
  static constexpr std::uint64_t kMostVisits = 5'000'000;

  // What sibling sets that ask for the same levels have found out about the domains.
  struct Shortlist;

  // Each of these places all that it is given, or nothing.
  bool place_content(const MemberSet& set, Nodes nodes);
  bool place_subsets(const MemberSet& set, Nodes nodes);
  bool place_in(const MemberSet& set, const DomainTree::Domain& domain, const Shortlist& shortlist);
  bool place_in_first(const MemberSet& set, Shortlist& shortlist);
  bool place_in_cheapest(const MemberSet& set, Shortlist& shortlist);
  bool pack(std::span<Pod* const> members, Nodes nodes);

  Shortlist shortlist_for(const MemberSet& set, Nodes nodes, bool is_outermost) const;
  DomainChoices::Domains tightest_for(const MemberSet& set, const DomainChoices& choices) const;
  // By a slice of which only some members are placed now.
  std::int64_t slots_needed(const MemberSet& set) const;
  std::optional<DomainInTheWay> closest_for_subsets(const MemberSet& set, Nodes nodes);
  DomainInTheWay closest_for(const MemberSet& set, Nodes nodes);

  const Unit& gang_;
  NodeIndex& index_;
  GangTrial& placed_;
  MemberSet all_;
  std::int64_t members_to_come_;  // For whom such a slice must leave room.
  WorkBudget budget_;
};

}  // namespace alicorn::engine
