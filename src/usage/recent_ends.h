#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <span>
#include <vector>

#include "model/usage_change.h"

namespace alicorn::usage {

// The pods that have ended lately, so that a new leader can count what its predecessor had not yet stored.
class RecentEnds {
 public:
  static constexpr Duration kKeptFor = std::chrono::minutes(15);
  static constexpr std::size_t kMostBytes = 8UZ << 20;

  void add(std::span<const UsageChange> changes, Instant now);
  // Each end, after its beginning.
  std::vector<UsageChange> with_beginnings() const;
  // No later end has been forgotten.
  Instant complete_since() const { return complete_since_; }

 private:
  std::deque<UsageChange> ends_;
  std::size_t bytes_ = 0;
  Instant complete_since_;
};

}  // namespace alicorn::usage
