#pragma once

#include <absl/container/btree_map.h>

#include <cstdint>
#include <optional>

namespace alicorn::engine {

// A multiset of priorities.
class Priorities {
 public:
  void add(std::int32_t priority) { ++counts_[priority]; }
  void remove(std::int32_t priority) {
    const auto found = counts_.find(priority);
    if (--found->second == 0) counts_.erase(found);
  }
  std::optional<std::int32_t> highest() const {
    return counts_.empty() ? std::nullopt : std::optional(counts_.rbegin()->first);
  }
  std::optional<std::int32_t> lowest() const {
    return counts_.empty() ? std::nullopt : std::optional(counts_.begin()->first);
  }
  bool operator==(const Priorities& other) const { return counts_ == other.counts_; }

 private:
  absl::btree_map<std::int32_t, std::uint32_t> counts_;
};

}  // namespace alicorn::engine
