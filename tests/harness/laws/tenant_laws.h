#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "model/effects.h"
#include "model/view.h"

namespace alicorn::test {

// Random queue files send this namespace's user to that queue or to the fallback, and nobody else there.
constexpr std::string_view kHostileNamespace = "hostile";
constexpr std::string_view kHostileUser = "intruder";
constexpr std::string_view kHostileQueue = "root.hostile";
constexpr std::string_view kMadeUpResourcePrefix = "made-up-";

// Whatever one namespace submits, the pods of the others are charged and placed as the queue file says, and it learns
// none of their names. Who may preempt whom is among the laws of a pass.
class TenantLaws {
 public:
  // For each step, with the views on either side of its pass. Throws a Violation.
  void expect_kept_apart(const ClusterView& before, const ClusterView& after, const Effects& effects);

 private:
  void expect_slots_for_resumed(const ClusterView& view) const;
  void expect_no_nomination_after_failed_start(const ClusterView& before, const ClusterView& after);

  // Applications, at the end of the last step.
  std::set<std::string> completing_;
  std::set<std::string> held_slots_;
  std::map<std::string, Instant> failed_at_;  // By UID: when each pod was first seen to have lost its node again.
};

}  // namespace alicorn::test
