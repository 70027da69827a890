#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/state/pod.h"
#include "model/application_identity.h"

namespace alicorn::engine {

// What the pods that arrive together say of their application. After a restart, the oldest does not know it all.
struct RecoveryHints {
  bool has_bound_real_pod = false;
  std::int64_t bound_placeholders = 0;
  PodSpecPtr placeholder;

  bool running() const { return has_bound_real_pod || bound_placeholders != 0; }
};

// Pods that have arrived together. Admitting them may take several steps, between which pods change and go.
class AdmissionBatch {
 public:
  // Oldest first. `named_by` is the pod whose identity is that of its application.
  void add(Pod& pod, const PodSpecPtr& named_by);
  // Creation times are in whole seconds, but a pod that owns placeholders is known to have come first.
  void move_to_front(const absl::flat_hash_set<const Pod*>& owners);
  void forget(const Pod& pod);

  bool has_real_pods() const { return taken_ < real_.size(); }
  // Null if that pod has been forgotten.
  Pod* take_real_pod();
  std::vector<Pod*> take_placeholders();
  RecoveryHints hints_for(const Pod& real_pod) const;

 private:
  struct Entry {
    PodSpecPtr named_by;  // Its key points into this.
    RecoveryHints hints;
  };

  std::vector<Pod*> real_;
  std::size_t taken_ = 0;
  std::vector<Pod*> placeholders_;
  absl::flat_hash_set<const Pod*> forgotten_;
  absl::flat_hash_map<ApplicationIdentity, Entry> hints_;
};

}  // namespace alicorn::engine
