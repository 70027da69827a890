#pragma once

#include <cstddef>
#include <cstdint>

namespace alicorn::engine {

// Counts the visits of all searches to nodes and pods. The engine has no clock, so this is its measure of effort.
struct WorkMeter {
  std::uint64_t visits = 0;
};

// A limit on the visits that are made from now on, by whatever search.
class WorkBudget {
 public:
  WorkBudget(const WorkMeter& meter, std::uint64_t visits) : meter_(meter), start_(meter.visits), visits_(visits) {}

  std::uint64_t used() const { return meter_.visits - start_; }
  bool is_spent() const { return used() > visits_; }

 private:
  const WorkMeter& meter_;
  std::uint64_t start_;
  std::uint64_t visits_;
};

}  // namespace alicorn::engine
