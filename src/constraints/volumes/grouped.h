#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <memory>
#include <ranges>
#include <string>
#include <utility>

#include "base/listed.h"

namespace alicorn::constraints {

// The objects of one kind, also grouped by one of their fields.
template <typename Spec, const std::string& (*kGroupOf)(const Spec&)>
class Grouped : private Listed<std::string, Spec> {
 public:
  using Base = Listed<std::string, Spec>;
  using Base::find;
  using Base::for_each;
  using Base::list_started;
  using Base::share;
  using Base::unlisted;

  void seen(const std::string& key, std::shared_ptr<const Spec> spec) {
    gone(key);
    groups_[kGroupOf(*spec)][key] = spec.get();
    Base::seen(key, std::move(spec));
  }
  void gone(const std::string& key) {
    const Spec* spec = Base::find(key);
    if (spec == nullptr) return;
    const auto group = groups_.find(kGroupOf(*spec));
    group->second.erase(key);
    if (group->second.empty()) groups_.erase(group);
    Base::gone(key);
  }

  // By key.
  auto in_group(const std::string& group) const {
    static const Members none;
    const auto found = groups_.find(group);
    return std::views::values(found == groups_.end() ? none : found->second);
  }

 private:
  using Members = absl::btree_map<std::string, const Spec*>;
  absl::flat_hash_map<std::string, Members> groups_;
};

}  // namespace alicorn::constraints
