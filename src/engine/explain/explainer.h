#pragma once

#include <absl/container/node_hash_map.h>

#include <optional>
#include <string>
#include <vector>

#include "engine/explain/waits.h"
#include "engine/judging/judge.h"
#include "engine/state/state.h"
#include "engine/writes/volume_waits.h"
#include "model/explanation.h"

namespace alicorn::engine {

// Says why a pod waits, from the refusal that the pass remembers for its class. Valid while the state stands still.
class Explainer {
 public:
  Explainer(State& state, const Backlog& backlog, Judge& judge, NodeFinder& finder, const VolumeWaits& volumes)
      : state_(state),
        backlog_(backlog),
        judge_(judge),
        finder_(finder),
        volumes_(volumes),
        waits_(finder, state.nodes().known_count()) {}

  std::optional<PodExplanation> of_pod(const std::string& namespace_name, const std::string& name);
  std::optional<ApplicationExplanation> of_application(const std::string& id);

  // The first line alone, which is much cheaper than the rest.
  std::string summary_of(const Lane& lane, const Refusal& refusal);
  std::optional<Wait> wait_of(const Lane& lane) { return judge_.present_wait(lane); }
  const NodeCounts& nodes_against(const Shape& shape) { return waits_.nodes_against(shape); }

 private:
  PodExplanation explain(const Pod& pod);
  void explain_unadmitted(const Pod& pod, PodExplanation& answer);
  void explain_placed(const Pod& pod, PodExplanation& answer) const;
  void explain_wait(const Pod& pod, const Wait& wait, PodExplanation& answer);
  void explain_gang(const Pod& pod, PodExplanation& answer);
  std::optional<ApplicationExplanation> of_application_without_queue(const std::string& id);

  State& state_;
  const Backlog& backlog_;
  Judge& judge_;
  NodeFinder& finder_;
  const VolumeWaits& volumes_;
  WaitDescriber waits_;
  absl::node_hash_map<const Lane*, PodExplanation> placeholders_;  // Every kind of member asks about the same ones.
};

// The refused lanes of a gang's placeholders, most urgent first.
std::vector<const Lane*> waiting_placeholders(const Application& application, const Backlog& backlog);

}  // namespace alicorn::engine
