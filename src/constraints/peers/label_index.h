#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "base/interned.h"
#include "base/sorted_map.h"
#include "model/peer_rules.h"

namespace alicorn::constraints {

// A bucket is named after one label with its value, but for the general one. Names do not repeat in these lists.
using BucketNames = std::vector<std::string>;
// The general bucket, and one for each label.
BucketNames buckets_of(const StringMap& labels);
// Enough buckets to reach all that the selector matches: the values of one requirement `In`, or else the general
// bucket. It takes the emptiest choice, so that a job's id wins over the role that all jobs have in common.
BucketNames emptiest_buckets_of(const LabelSelector& selector,
                                absl::FunctionRef<std::size_t(const std::string&)> items_in);

// Holds either pods or selectors, and finds those that may match one of the other kind. Jobs often bring a selector
// each, so trying every pair would cost the square of their number. Must outlive its registrations.
template <typename Key, typename State>
class LabelIndex {
  using Item = std::pair<const Key*, State*>;
  using Buckets = Interner<std::string, absl::flat_hash_set<Item>>;

 public:
  // Keeps an item in the index for as long as it lives. Each State has one, as its member `filing`.
  class Registration {
   public:
    Registration() = default;
    Registration(const Registration&) = delete;
    Registration& operator=(const Registration&) = delete;
    ~Registration() {
      for (const auto& bucket : buckets_) bucket.attached().erase(item_);
    }

   private:
    friend LabelIndex;
    Item item_;
    std::vector<typename Buckets::Handle> buckets_;
  };

  // `labels` are the item's own, or its selector. An item that is in the index already stays as it is.
  void add(const Interned<Key, State>& item, const auto& labels) {
    Registration& registration = item.attached().registration;
    if (registration.item_.first != nullptr) return;
    registration.item_ = {&*item, &item.attached()};
    for (std::string& name : buckets_for(labels)) {
      registration.buckets_.emplace_back(buckets_.intern(std::move(name))).attached().insert(registration.item_);
    }
  }

  // Calls visit(key, state) once for each item that matches, and for some that do not, in no particular order.
  void for_each_candidate(const auto& labels, const auto& visit) const {
    for (const std::string& name : buckets_for(labels)) {
      const auto* bucket = buckets_.find(name);
      if (bucket == nullptr) continue;
      for (const auto& [key, state] : *bucket) visit(*key, *state);
    }
  }

  std::size_t count_candidates(const auto& labels) const {
    std::size_t items = 0;
    for (const std::string& name : buckets_for(labels)) items += items_in(name);
    return items;
  }

 private:
  static BucketNames buckets_for(const StringMap& labels) { return buckets_of(labels); }

  BucketNames buckets_for(const LabelSelector& selector) const {
    return emptiest_buckets_of(selector, [this](const std::string& name) { return items_in(name); });
  }

  std::size_t items_in(const std::string& name) const {
    const auto* bucket = buckets_.find(name);
    return bucket == nullptr ? 0 : bucket->size();
  }

  Buckets buckets_;
};

}  // namespace alicorn::constraints
