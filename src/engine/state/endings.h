#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/time.h"
#include "engine/state/pod.h"
#include "model/ending.h"

namespace alicorn::engine {

// How an application's pods have ended, and what that makes of the application.
//
// A pod that ends in any way but success is lost, until a pod arrives to replace it. The application ends as its first
// lost pod did, since the others mostly fail because of that one, and succeeds if none is lost. There are three
// exceptions. A failure counts before a deletion, which is how controllers clean up. A leader's success settles the
// job. And a Spark executor is never lost, since its driver replaces or deletes it as it sees fit.
class Endings {
 public:
  // Whether a pod that joins could change anything.
  bool heeds_joins() const { return leader_has_succeeded_ || !losses_.empty(); }
  void pod_joins(const Pod& pod);
  // A controller may replace a pod as soon as its deletion begins.
  void pod_terminates(Pod& pod);
  // `seen` is what the pod's last version says.
  void pod_ends(Pod& pod, Ending seen, Instant now);

  const EndedPods& pods() const { return pods_; }
  // For an application that has no real pod left.
  Ending of_application() const;

 private:
  // The lost pods that can stand in for each other.
  struct Loss {
    std::string replica;
    std::size_t pods = 0;
    Ending ending;
  };

  void add_loss(const Pod& pod, const Ending& ending);
  void amend_loss(const Pod& pod, const Ending& ending);

  EndedPods pods_;
  std::vector<Loss> losses_;  // Oldest first.
  bool has_success_ = false;
  bool leader_has_succeeded_ = false;  // Since the last pod joined.
};

}  // namespace alicorn::engine
