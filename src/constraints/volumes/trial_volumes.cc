#include "constraints/volumes/trial_volumes.h"

#include <utility>

namespace alicorn::constraints {

void TrialVolumes::promise(const PodConstraints& pod, NodeId node, std::vector<VolumeChoice> choices) {
  for (const VolumeChoice& choice : choices) {
    ++by_claim_.try_emplace(choice.claim, Promise{.volume = choice.volume, .node = node}).first->second.pods;
    if (!choice.volume.empty()) volumes_.insert(choice.volume);
  }
  by_pod_[&pod] = std::move(choices);
}

void TrialVolumes::withdraw(const PodConstraints& pod) {
  const auto choices = by_pod_.extract(&pod);
  if (!choices) return;
  for (const VolumeChoice& choice : choices.mapped()) {
    if (--by_claim_.at(choice.claim).pods != 0) continue;
    by_claim_.erase(choice.claim);
    volumes_.erase(choice.volume);
  }
}

const TrialVolumes::Promise* TrialVolumes::promise_for(const std::string& claim) const {
  const auto found = by_claim_.find(claim);
  return found == by_claim_.end() ? nullptr : &found->second;
}

}  // namespace alicorn::constraints
