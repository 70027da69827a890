#pragma once

#include <absl/container/inlined_vector.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/queueing/pod_set.h"

namespace alicorn::engine {

// What is decided as one: a single pod, all the placeholders that a gang has yet to place, or the waiting part of a pod
// group's minimum. It is valid until the backlog changes.
class Unit {
 public:
  // The unit of a pod in the backlog. The cost does not grow with the members of a gang.
  explicit Unit(Pod& pod);

  // Of a gang, any one that waits.
  Pod& pod() const { return *pod_; }
  Application& application() const { return *pod_->application; }
  const Queue& queue() const { return *pod_->application->queue; }
  // A single member that asks for topology is a gang of one, since its place depends on the other members'.
  bool is_gang() const { return is_gang_; }
  bool has_topology() const { return has_topology_; }
  // Each has pods of one shape. A single pod's has other pods too.
  std::span<const PodSet* const> pod_sets() const { return pod_sets_; }
  std::vector<Pod*> pods() const;
  std::size_t pod_count() const { return pod_count_; }

  const Resources& size() const { return is_gang_ ? gang_size_ : *pod_->size; }
  // What its quotas must have room for. The first members of a pod group stand for all of its minResources.
  const Resources& quota_size() const { return awaits_members() ? quota_size_ : size(); }
  bool awaits_members() const { return !quota_size_.empty(); }
  // A gang has the least of its members' rights.
  std::int32_t priority() const { return priority_; }
  bool may_preempt() const { return may_preempt_; }
  Instant created() const;  // When its newest pod was.
  bool is_daemon() const { return pod_->is_daemon(); }
  bool is_trusted_daemon() const { return !is_gang_ && pod_->trusted_daemon; }
  // For a surplus member with a topology: how many more wait to join the same domain.
  std::int64_t others_of_slice() const;
  // Whether the rest of the gang has nodes already, as after a restart, a refused bind or the loss of a member.
  bool finishes_gang() const {
    return pod_->finishes_group || (pod_->is_placeholder() && !application().gang->used.empty());
  }

  // The longest that any of its pods declares. A placeholder gang's members count too.
  Duration run_limit() const;
  // As a borrower it is not bound by the holds that would lend it their room for that long.
  void borrow(Loan loan) { loan_ = loan; }
  const Loan& loan() const { return loan_; }

  Nomination* hold() const { return hold_; }
  SearchMemory& memory() const;

 private:
  Pod* pod_;
  bool has_topology_;
  bool is_gang_;
  absl::InlinedVector<const PodSet*, 2> pod_sets_;
  std::size_t pod_count_ = 0;
  Resources gang_size_;
  Resources quota_size_;  // Empty if it is the same.
  std::int32_t priority_;
  bool may_preempt_;
  Nomination* hold_ = nullptr;
  Loan loan_;
};

// Whether the pods of both are one unit, and so get one answer.
inline bool are_decided_together(const PodSet& a, const PodSet& b) {
  const auto is_part = [](const PodSet& part) {
    return part.pod_class->with_gang && part.shape()->unsupported.empty();
  };
  return a.owner == b.owner && is_part(a) && is_part(b) && a.pod_class->nomination == b.pod_class->nomination;
}

// The class that stands for all whose pods wait with this one's. A pod group's minimum may have one for each member.
inline const ClassState& waiting_as_one(const PodSet& pod_set) {
  const ClassKey& key = *pod_set.pod_class;
  return key.pod_group != nullptr && key.with_gang ? (*key.pod_group->waiting_minimum.begin())->pod_set->state()
                                                   : pod_set.state();
}

// The sum, over the resources of a unit's size, of the share of each that `part` has. It makes amounts comparable.
double shares_of(const Resources& part, const Resources& size);

}  // namespace alicorn::engine
