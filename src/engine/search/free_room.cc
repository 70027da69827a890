#include "engine/search/free_room.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "engine/search/node_search.h"

namespace alicorn::engine {
namespace {

// How many of some members the nodes so far could take.
class Slots {
 public:
  explicit Slots(const RoomNeededKey::Members& members) : layout_(members.layout), wanted_(members.count) {}

  void add(const Node& node, std::int64_t slots) {
    const std::string* domain = layout_.kind == Any ? nullptr : find_value(node.spec->labels, layout_.label);
    if (domain == nullptr) {
      if (layout_.kind == Any || layout_.kind == OneInEachDomain) usable_ += slots;
      return;
    }
    const std::int64_t in_domain = by_domain_[*domain] += slots;
    if (layout_.kind == InOneDomain) usable_ = std::max(usable_, in_domain);
    if (layout_.kind == OneInEachDomain && in_domain == slots) ++usable_;
    if (layout_.kind == Spread)
      usable_ += std::min(in_domain, layout_.max_skew) - std::min(in_domain - slots, layout_.max_skew);
  }

  bool are_enough_so_far() const { return usable_ >= wanted_; }
  bool are_enough() const { return are_enough_so_far() || (layout_.kind == Spread && usable_in_spread() >= wanted_); }

 private:
  using enum Layout::Kind;

  // No domain can get further ahead of the one with the least room than the skew allows.
  std::int64_t usable_in_spread() const {
    if (layout_.domains == 0 || by_domain_.size() < layout_.domains) return usable_;
    std::vector<std::int64_t> slots;
    for (const auto& [domain, in_domain] : by_domain_) slots.push_back(in_domain);
    std::ranges::sort(slots, std::greater());
    std::int64_t usable = 0;
    for (const std::int64_t in_domain : slots)
      usable += std::min(in_domain, slots[layout_.domains - 1] + layout_.max_skew);
    return usable;
  }

  const Layout& layout_;
  std::int64_t wanted_;
  std::int64_t usable_ = 0;
  absl::flat_hash_map<std::string_view, std::int64_t> by_domain_;
};

bool may_fit(const RoomNeededKey::Members& members, const Trial& trial, NodeIndex& index, const WorkBudget& budget) {
  const constraints::FilterResult& filter = index.evaluate(members.filter);
  Slots slots(members);
  const auto is_settled = [&](const Node& node) {
    ++index.work().visits;
    if (filter.admitted.contains(node.id)) {
      if (const std::int64_t count = trial.slots(*members.size, members.count, node, Room::Free); count > 0)
        slots.add(node, count);
    }
    return slots.are_enough_so_far() || budget.is_spent();
  };
  if (filter.admitted_count > NodeSearch::kFew)
    return index.order().first(*members.size, is_settled) != nullptr || slots.are_enough();
  filter.admitted.for_each([&](NodeId id) { is_settled(index.order().node(id)); });
  return slots.are_enough();
}

}  // namespace

bool may_fit_free_room(const RoomNeeded& need, NodeIndex& index, const WorkBudget& budget) {
  RoomNeededMemory& memory = need.attached();
  if (memory.as_of == index.changes().count()) return memory.may_fit;
  memory.may_fit = may_fit_free_room(need, Trial([](const Nomination&) { return false; }), index, budget);
  if (!budget.is_spent()) memory.as_of = index.changes().count();
  return memory.may_fit;
}

bool may_fit_free_room(const RoomNeeded& need, const Trial& trial, NodeIndex& index, const WorkBudget& budget) {
  return std::ranges::all_of(need->members,
                             [&](const auto& members) { return may_fit(members, trial, index, budget); });
}

}  // namespace alicorn::engine
