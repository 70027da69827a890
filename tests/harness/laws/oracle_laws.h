#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/laws/heard.h"
#include "model/record.h"
#include "model/view.h"

namespace alicorn::test {

// Holds the engine to what brute force finds, wherever the cluster is small enough. Throws a Violation.
class OracleLaws {
 public:
  // For a view after a pass that was free to place pods.
  void expect_gangs_that_fit_started(const ClusterView& after, const Heard& heard);
  // For a pass that decided for one unit alone: its placements can be made, and no cheaper victims would have done.
  static void expect_best_decision(const ClusterView& before, const ClusterView& after,
                                   const std::vector<Record>& records, const Heard& heard);

 private:
  std::map<std::string, Instant> could_start_since_;  // By application.
};

}  // namespace alicorn::test
