#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/problems.h"
#include "model/node.h"
#include "model/topology.h"
#include "sim/workloads/workload_values.h"

namespace alicorn::sim {

// Reads a workload's levels, the domains of its node pools, and what its jobs ask of them.
class WorkloadTopology {
 public:
  explicit WorkloadTopology(Problems& problems) : problems_(problems) {}

  // Must come first.
  void read_levels(const WorkloadValues& root);
  const std::vector<std::string>& levels() const { return levels_; }

  // Labels the pool's nodes with new domains, in order.
  void read_domains(const WorkloadValues& pool, std::span<NodeSpec> nodes);
  TopologyRequest read_request(const YamlNode& topology) const;

 private:
  struct LevelSize {
    std::size_t level = 0;
    std::int64_t size = 1;
    int line = 0;
  };

  // Returns the count of levels for a name that is not set, or is none of them.
  std::size_t place_of(const WrittenText& name) const;
  // Reads a mapping from levels to sizes, of which each must divide that of the level above. Widest first.
  std::vector<LevelSize> read_sizes(const WorkloadValues& values, std::string_view key) const;
  void require_narrower(std::size_t level, std::size_t required, int line) const;

  Problems& problems_;
  std::vector<std::string> levels_;
  std::vector<std::int64_t> domains_;  // How many each level has so far.
};

}  // namespace alicorn::sim
