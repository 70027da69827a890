#pragma once

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "base/interned.h"
#include "base/sorted_map.h"
#include "model/peer_rules.h"

namespace alicorn::constraints {

// A shelf is named after one label with its value, but for the general one. Names do not repeat in these lists.
using ShelfNames = std::vector<std::string>;
// The general shelf, and one for each label.
ShelfNames shelves_of(const StringMap& labels);
// Ways to reach all that the selector matches: the values of any one requirement `In`, or else the general shelf.
std::vector<ShelfNames> shelf_choices(const LabelSelector& selector);

// Holds either pods or selectors, and finds those that may match one of the other kind. Jobs often bring a selector
// each, so trying every pair would cost the square of their number. Must outlive its filings.
template <typename Key, typename State>
class LabelIndex {
  using Item = std::pair<const Key*, State*>;
  using Shelves = Interner<std::string, absl::flat_hash_set<Item>>;

 public:
  // Keeps an item in the index for as long as it lives. Each State has one, as its member `filing`.
  class Filing {
   public:
    Filing() = default;
    Filing(const Filing&) = delete;
    Filing& operator=(const Filing&) = delete;
    ~Filing() {
      for (const auto& shelf : shelves_) shelf.attached().erase(item_);
    }

   private:
    friend LabelIndex;
    Item item_;
    std::vector<typename Shelves::Handle> shelves_;
  };

  // `labels` are the item's own, or its selector. An item that is in the index already stays as it is.
  void add(const Interned<Key, State>& item, const auto& labels) {
    Filing& filing = item.attached().filing;
    if (filing.item_.first != nullptr) return;
    filing.item_ = {&*item, &item.attached()};
    for (std::string& name : shelves_for(labels)) {
      filing.shelves_.emplace_back(shelves_.intern(std::move(name))).attached().insert(filing.item_);
    }
  }

  // Calls visit(key, state) once for each item that matches, and for some that do not, in no particular order.
  void for_each_candidate(const auto& labels, const auto& visit) const {
    for (const std::string& name : shelves_for(labels)) {
      const auto* shelf = shelves_.find(name);
      if (shelf == nullptr) continue;
      for (const auto& [key, state] : *shelf) visit(*key, *state);
    }
  }

 private:
  static ShelfNames shelves_for(const StringMap& labels) { return shelves_of(labels); }

  // The emptiest choice, so that a job's id wins over the role that all jobs have in common.
  ShelfNames shelves_for(const LabelSelector& selector) const {
    std::vector<ShelfNames> choices = shelf_choices(selector);
    return std::move(*std::ranges::min_element(choices, {}, [&](const ShelfNames& names) { return items_on(names); }));
  }

  std::size_t items_on(const ShelfNames& names) const {
    std::size_t items = 0;
    for (const std::string& name : names) {
      if (const auto* shelf = shelves_.find(name)) items += shelf->size();
    }
    return items;
  }

  Shelves shelves_;
};

}  // namespace alicorn::constraints
