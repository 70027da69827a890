#pragma once

#include <string>
#include <vector>

#include "sim/workloads/workload.h"

namespace alicorn::sim {

// As the command would print them for a file named f.
template <typename Value>
std::vector<std::string> faults_of(const Read<Value>& read) {
  std::vector<std::string> lines;
  if (read) return lines;
  for (const ConfigProblem& problem : read.error()) lines.push_back(describe(problem, "f"));
  return lines;
}

}  // namespace alicorn::sim
