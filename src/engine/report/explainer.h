#pragma once

#include <absl/container/node_hash_map.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/commit/claim_waits.h"
#include "engine/commit/volume_waits.h"
#include "engine/planning/planner.h"
#include "engine/report/adviser.h"
#include "engine/report/estimator.h"
#include "engine/report/waits.h"
#include "engine/state/state.h"
#include "model/explanation.h"

namespace alicorn::engine {

struct UnadmittedPods;

// Says why a pod waits, from the refusal that the pass remembers for its class. Valid while the state stands still.
class Explainer {
 public:
  Explainer(State& state, const Backlog& backlog, Planner& planner, NodeIndex& index, const VolumeWaits& volumes,
            const ClaimWaits& claims, Estimator estimator)
      : state_(state),
        backlog_(backlog),
        planner_(planner),
        volumes_(volumes),
        claims_(claims),
        estimator_(std::move(estimator)),
        waits_(index, state.nodes().known_count()),
        adviser_(state, backlog, index, waits_) {}

  std::optional<PodExplanation> of_pod(const std::string& namespace_name, const std::string& name);
  std::optional<ApplicationExplanation> of_application(const std::string& id);

  // The first line alone, which is much cheaper than the rest.
  std::string summary_of(const PodSet& pod_set, const Refusal& refusal);
  std::optional<Wait> wait_of(const PodSet& pod_set) { return planner_.current_wait(pod_set); }
  const NodeCounts& nodes_against(const Shape& shape) { return waits_.nodes_against(shape); }
  std::uint64_t visits() const { return waits_.visits(); }

 private:
  PodExplanation explain(Pod& pod);
  void add_unadmitted(const UnadmittedPods& unadmitted, ApplicationExplanation& answer);
  void explain_unadmitted(const Pod& pod, PodExplanation& answer);
  void explain_placed(const Pod& pod, PodExplanation& answer) const;
  void explain_wait(Pod& pod, const Wait& wait, PodExplanation& answer);
  void explain_gang(const Pod& pod, PodExplanation& answer);
  std::optional<ApplicationExplanation> of_application_without_queue(const std::string& id);

  State& state_;
  const Backlog& backlog_;
  Planner& planner_;
  const VolumeWaits& volumes_;
  const ClaimWaits& claims_;
  Estimator estimator_;
  WaitDescriber waits_;
  Adviser adviser_;
  absl::node_hash_map<const PodSet*, PodExplanation> placeholders_;  // Every kind of member asks about the same ones.
};

// A gang's placeholders wait as one, so this pod set speaks for them all. Null if none is refused.
const PodSet* waiting_placeholders(const Application& application, const Backlog& backlog);

}  // namespace alicorn::engine
