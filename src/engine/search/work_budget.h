#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace alicorn::engine {

// Counts the visits of all searches to nodes and pods. The engine has no clock, so this is its measure of effort.
struct WorkMeter {
  std::uint64_t visits = 0;
};

// What it counts for to ask the planner about a unit, apart from any search.
constexpr std::uint64_t kVisitsPerDecision = 30;

// A limit on the visits that are made from now on, by whatever search.
class WorkBudget {
 public:
  static constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

  WorkBudget(const WorkMeter& meter, std::uint64_t visits) : meter_(&meter), start_(meter.visits), visits_(visits) {}

  std::uint64_t used() const { return meter_->visits - start_; }
  bool is_spent() const { return used() > visits_; }

 private:
  const WorkMeter* meter_;
  std::uint64_t start_;
  std::uint64_t visits_;
};

}  // namespace alicorn::engine
