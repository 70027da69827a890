#include "engine/queueing/unit.h"

#include <algorithm>
#include <memory>

namespace alicorn::engine {

Unit::Unit(Pod& pod)
    : pod_(&pod),
      has_topology_(pod.pod_set->pod_class->topology != 0),
      is_gang_(has_topology_ || pod.pod_set->pod_class->with_gang),
      priority_(pod.spec->priority),
      may_preempt_(pod.spec->may_preempt) {
  if (!pod.pod_set->pod_class->with_gang) {
    if (is_gang_) gang_size_ = *pod.size;
    pod_sets_ = {pod.pod_set};
    pod_count_ = 1;
    if (pod.is_nominated_for(NominationKind::Hold)) hold_ = pod.nomination;
    return;
  }
  for (const PodSet& pod_set : pod.pod_set->owner->pod_sets) {
    if (!pod_set.pod_class->with_gang) continue;
    has_topology_ |= pod_set.pod_class->topology != 0;
    const Pod& first = pod_set.first_pod();
    pod_sets_.push_back(&pod_set);
    pod_count_ += pod_set.pods.size();
    gang_size_.add_multiple(*first.size, pod_set.pods.size());
    priority_ = std::min(priority_, first.spec->priority);
    may_preempt_ &= first.spec->may_preempt;
    if (first.is_nominated_for(NominationKind::Hold)) hold_ = first.nomination;
  }
  const PodGroup* group = pod.application->pod_group.get();
  if (group == nullptr || group->placed != 0 || group->min_resources.fits_in(gang_size_)) return;
  quota_size_ = gang_size_;
  quota_size_.raise_to(group->min_resources);
}

std::vector<Pod*> Unit::pods() const {
  if (!pod_->is_placed_with_gang()) return {pod_};
  std::vector<Pod*> pods;
  pods.reserve(pod_count_);
  for (const PodSet* pod_set : pod_sets_) pods.insert(pods.end(), pod_set->pods.begin(), pod_set->pods.end());
  return pods;
}

// One that holds room is in a class of its own, and still counts.
std::int64_t Unit::others_of_slice() const {
  if (!has_topology_ || pod_->is_placed_with_gang()) return 0;
  const PodSet& own = *pod_->pod_set;
  std::int64_t members = 0;
  for (const PodSet& pod_set : own.owner->pod_sets) {
    const Nomination* nomination = pod_set.pod_class->nomination;
    const bool waits = &pod_set == &own || nomination == nullptr || !nomination->is_imminent();
    if (waits && pod_set.pod_class->topology == own.pod_class->topology && pod_set.shape() == own.shape())
      members += std::ssize(pod_set.pods);
  }
  return members - 1;
}

Instant Unit::created() const {
  if (!pod_->is_placed_with_gang()) return pod_->spec->created;
  Instant newest;
  for (const PodSet* pod_set : pod_sets_) newest = std::max(newest, (*pod_set->pods.rbegin())->spec->created);
  return newest;
}

Duration Unit::run_limit() const {
  if (!pod_->is_placed_with_gang()) return pod_->run_limit;
  Duration longest{};
  for (const PodSet& pod_set : pod_->pod_set->owner->pod_sets) {
    const ClassKey& key = *pod_set.pod_class;
    if (key.with_gang || key.task_group != nullptr) longest = std::max(longest, key.run.limit);
  }
  return longest;
}

SearchMemory& Unit::memory() const {
  std::unique_ptr<SearchMemory>& memory = pod_sets_.front()->state().memory;
  if (!memory) memory = std::make_unique<SearchMemory>();
  return *memory;
}

double shares_of(const Resources& part, const Resources& size) {
  double shares = 0;
  for (const auto& [resource, amount] : size)
    shares += static_cast<double>(part[resource]) / static_cast<double>(amount);
  return shares;
}

}  // namespace alicorn::engine
