#include "engine/admission/admission_batch.h"

#include <algorithm>

namespace alicorn::engine {

void AdmissionBatch::add(Pod& pod, const PodSpecPtr& named_by) {
  (pod.is_placeholder() ? placeholders_ : real_).push_back(&pod);
  const bool declares_gang = pod.is_placeholder() && !pod.spec->deleting && pod.spec->membership->gang;
  if (pod.node == nullptr && !declares_gang) return;
  RecoveryHints& hints = hints_.try_emplace(ApplicationIdentity::of(*named_by), named_by).first->second.hints;
  if (pod.node != nullptr && pod.is_placeholder()) ++hints.bound_placeholders;
  if (pod.node != nullptr && !pod.is_placeholder()) hints.has_bound_real_pod = true;
  if (declares_gang) hints.placeholder = pod.spec;
}

void AdmissionBatch::move_to_front(const absl::flat_hash_set<const Pod*>& owners) {
  if (!owners.empty()) std::ranges::stable_partition(real_, [&](const Pod* pod) { return owners.contains(pod); });
}

void AdmissionBatch::forget(const Pod& pod) {
  if (has_real_pods()) forgotten_.insert(&pod);
}

Pod* AdmissionBatch::take_real_pod() {
  Pod* pod = real_[taken_++];
  return forgotten_.contains(pod) ? nullptr : pod;
}

std::vector<Pod*> AdmissionBatch::take_placeholders() {
  std::erase_if(placeholders_, [this](const Pod* pod) { return forgotten_.contains(pod); });
  return std::exchange(placeholders_, {});
}

RecoveryHints AdmissionBatch::hints_for(const Pod& real_pod) const {
  const auto found = hints_.find(ApplicationIdentity::of(*real_pod.spec));
  RecoveryHints hints = found == hints_.end() ? RecoveryHints() : found->second.hints;
  hints.has_bound_real_pod |= real_pod.node != nullptr;  // It may have been bound since it arrived.
  return hints;
}

}  // namespace alicorn::engine
