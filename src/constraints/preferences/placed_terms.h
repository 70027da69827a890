#pragma once

#include <cstddef>
#include <vector>

#include "constraints/peers/pod_label_index.h"

namespace alicorn::constraints {

// Counts by domain, each of which adds `weight` to the score of the nodes there.
struct WeightedCounts {
  PodLabelIndex::Counts counts;
  int weight = 1;
};

// The preferred terms of the pods that are placed. They count only for pods of the same namespace, or one tenant could
// steer, and slow down, the placement of every other's pods.
class PlacedTerms {
 public:
  // With more terms than this to compare with a pod, it follows none of them.
  static constexpr std::size_t kMostCompared = 1024;

  explicit PlacedTerms(PodLabelIndex& pod_labels) : pod_labels_(pod_labels) {}

  // Null for a pod without any.
  Preferences preferences_of(const PodSpec& pod);
  std::size_t interned_count() const { return preferences_.size(); }
  void apply(const Move& move);

  // For each term that selects the profile, the weights of the pods that have it.
  std::vector<WeightedCounts> selecting(const Profile& profile, const Trial& trial);

 private:
  PodLabelIndex& pod_labels_;
  LabelIndex<PlacedTermKey, PlacedTermState> index_;
  Interner<PlacedTermKey, PlacedTermState> terms_;
  Interner<PreferencesKey, PreferencesState> preferences_;
};

}  // namespace alicorn::constraints
