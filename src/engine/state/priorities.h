#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace alicorn::engine {

// A multiset of priorities. Nearly all have one or two values, which then need no allocation.
class Priorities {
 public:
  void add(std::int32_t priority) {
    Count* at = find(priority);
    if (at == counts_.end() || at->priority != priority) at = counts_.insert(at, {.priority = priority});
    ++at->times;
  }
  void remove(std::int32_t priority, std::uint32_t times = 1) {
    Count* at = find(priority);
    at->times -= times;
    if (at->times == 0) counts_.erase(at);
  }
  std::optional<std::int32_t> highest() const {
    return counts_.empty() ? std::nullopt : std::optional(counts_.back().priority);
  }
  std::optional<std::int32_t> lowest() const {
    return counts_.empty() ? std::nullopt : std::optional(counts_.front().priority);
  }
  bool operator==(const Priorities& other) const { return counts_ == other.counts_; }

 private:
  struct Count {
    std::int32_t priority = 0;
    std::uint32_t times = 0;

    bool operator==(const Count&) const = default;
  };

  Count* find(std::int32_t priority) { return std::ranges::lower_bound(counts_, priority, {}, &Count::priority); }

  absl::InlinedVector<Count, 2> counts_;  // Lowest priority first.
};

}  // namespace alicorn::engine
