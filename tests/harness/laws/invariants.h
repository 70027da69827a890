#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/laws/naive_rules.h"
#include "model/record.h"
#include "model/view.h"

namespace alicorn::test {

// What one pass may do, judged from the pods in the views on either side of it and from nothing that the engine sums.
// The engine's own audit covers its totals. Throws a Violation.
void expect_lawful_pass(const ClusterView& before, const ClusterView& after, const std::vector<Record>& records,
                        const Heard& heard);

// Follows each application through the records, and throws on a change of state that is not allowed.
class LifeCycles {
 public:
  void follow(const std::vector<Record>& records);

 private:
  std::map<std::string, RecordDetail> states_;
};

}  // namespace alicorn::test
