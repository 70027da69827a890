#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "model/change_plan.h"
#include "model/snapshot.h"
#include "sim/instant_writes.h"

namespace alicorn::plan {

struct DryRunOutcome {
  Fate fate = Fate::Waits;
  Duration after{};
  std::string node;
  std::string reason;
};

// Outcomes by pod UID. A placeholder that is swapped or released has no outcome.
using Outcomes = absl::flat_hash_map<std::string, DryRunOutcome>;

// Runs an engine of its own on a copy of the cluster, in which every write lands at once and nothing else happens.
class DryRun {
 public:
  // The engine reads the cluster as a standby does, so that it decides on no pod before the change. `snapshot` must
  // outlive the dry run.
  explicit DryRun(const Snapshot& snapshot);

  void configure(const Configuration& configuration);
  ClusterView view() const { return engine_.view(ViewScope::Full); }

  // Lets the engine take over. Call it once.
  Outcomes play(Duration horizon);

  const std::set<std::string>& unresolved_users() const { return writes_.unresolved_users(); }

 private:
  void end_lists();
  // Steps until the engine has nothing more to do at this moment. Returns the time of its next deadline.
  Instant settle();
  void carry_out(const Effect& effect);
  void note_end(const PodSpec& pod, Fate fate, std::string reason);
  Outcomes outcomes_at_end();

  const Snapshot& snapshot_;
  Engine engine_{nullptr, WaitStatuses::Omitted};
  Instant now_;
  std::vector<Fact> inbox_;
  sim::InstantWrites writes_{snapshot_};
  Outcomes ended_;
  // The full reason for each preemption, by the victim's UID. The condition on a victim leaves out other namespaces'
  // names, but whoever plans can list every pod.
  absl::flat_hash_map<std::string, std::string> why_preempted_;
};

}  // namespace alicorn::plan
