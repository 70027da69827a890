#include "engine/report/job_need.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include "base/amounts.h"
#include "engine/planning/precedence.h"
#include "engine/report/order_walk.h"

namespace alicorn::engine {
namespace {

// Whether the change in question would let pods start, as far as nodes go.
enum class Start : std::uint8_t { No, Maybe, Yes };
// It is given the need that has been found so far.
using CouldStart = std::function<Start(const PodSet&, const Resources& need)>;
using Quotas = absl::InlinedVector<QuotaUsage*, 16>;

// The highest queue in which the application shares a limit with others.
const Queue& highest_limited_queue(const Application& application) {
  const Queue* highest = application.queue;
  for (const Queue& queue : PathToRoot(std::as_const(*application.queue))) {
    const auto is_limited_there = [&](const Account* account) {
      return account->queue == &queue && account->limited();
    };
    const bool has_limit = queue.max_applications != 0 || (queue.parent != nullptr && !queue.max.empty());
    if (has_limit || std::ranges::any_of(application.accounts, is_limited_there)) highest = &queue;
  }
  return *highest;
}

// Whether the units wait for something that neither quota nor nodes would give them. A gang's other pods are offered
// room only once its binds are confirmed, and so come before nobody. They count only as part of their own job.
bool waits_for_other(const UnplacedUnits& units, bool follows_own_gang) {
  const std::optional<Wait>& wait = units.pod_set->state().wait;
  if (!wait || lack_of(wait->refusal) != Lack::Other) return false;
  const Cause cause = cause_of(wait->refusal);
  return !follows_own_gang || (cause != Cause::Gang && cause != Cause::PodGroup);
}

// One walk of the order, until the job's last pod has had its turn.
class NeedCount {
 public:
  NeedCount(Pod& pod, const Quotas& unlimited, const CouldStart& could_start, const Resources& need_so_far)
      : pod_(pod), unlimited_(unlimited), could_start_(could_start), need_so_far_(need_so_far) {}

  // With `goes_last`, the job is taken to come after all others, which bounds any order.
  JobNeed run(OrderWalk& walk, bool goes_last, WorkMeter& work) && {
    add_holds();
    for (std::int64_t turns = 0; OrderWalk::Job* job = walk.next(); ++turns) {
      work.visits += kVisitsPerTurn;
      // Strides grow, so that the cost follows the number of jobs and not that of pods.
      const bool is_own_done = take_turn(walk, *job, 1 + (turns / kTurnsPerStride));
      if (is_own_done && !goes_last) break;
    }
    if (adds_nodes()) fill_reached_limits();
    return std::move(need_);
  }

 private:
  static constexpr std::int64_t kTurnsPerStride = 1024;
  static constexpr std::uint64_t kVisitsPerTurn = 10;  // A turn costs about as much as a look at that many nodes.

  // Otherwise the change in question lifts limits.
  bool adds_nodes() const { return unlimited_.empty(); }

  // The holds in one quota.
  struct Held {
    Resources size;
    std::int32_t lowest_priority = std::numeric_limits<std::int32_t>::max();

    void add(const Nomination& hold) {
      size += hold.hold.size;
      lowest_priority = std::min(lowest_priority, hold.hold.priority);
    }
  };

  // Units may use held quota if they outrank a holder, or can borrow.
  Total held_but_open_to(const UnplacedUnits& units, const QuotaUsage& quota, const ResourceName& resource) const {
    const auto held = held_.find(&quota);
    if (held == held_.end()) return 0;
    const bool may_borrow = units.pod_set->first_pod().run_limit != kNoLimit;
    return may_borrow || units.priority > held->second.lowest_priority ? held->second.size[resource] : 0;
  }

  // What is held is taken whatever the order.
  void add_holds() {
    const Unit unit(pod_);
    for (const QuotaUsage* quota : quotas_of(*pod_.application)) {
      for (const Nomination* hold : quota->holds) {
        const bool is_own = hold->application == pod_.application && !is_job_by_itself(pod_);
        if (is_own || !HoldRights(unit).binds_start(*hold) || !holds_.insert(hold).second) continue;
        const bool takes_new_nodes =
            !hold->is_kept_room() && could_start_(*hold->pods.front()->pod_set, need_so_far_) != Start::No;
        add(*hold->application, hold->hold.size, std::ssize(hold->pods), takes_new_nodes || !adds_nodes());
        for (const QuotaUsage* holders : quotas_of(*hold->application)) held_[holders].add(*hold);
      }
    }
  }

  // Holds and rules decide which pods get the last of a limit, and other pods than those counted may use more of it.
  void fill_reached_limits() {
    Resources rest;
    for (const auto& [quota, resource] : reached_) {
      const Total added = need_.before(*quota).size[resource];
      if (added > 0) rest.add(resource, std::max<Total>(quota->max[resource] - quota->taken(resource) - added, 0));
    }
    need_.others[&root_above(*pod_.application->queue)].size += rest;
  }

  bool is_explained(const UnplacedUnits& units) const {
    const bool is_its_gang = units.pod_set->owner == pod_.pod_set->owner && units.pod_set->pod_class->with_gang;
    return units.pod_set == pod_.pod_set || (is_its_gang && pod_.is_placed_with_gang());
  }

  Start start_of(const UnplacedUnits& units) const {
    const bool follows_own = units.pod_set->owner == pod_.pod_set->owner && need_.own.pods != 0;
    if (follows_own && is_job_by_itself(pod_)) return Start::No;
    if (is_explained(units)) return Start::Yes;
    return waits_for_other(units, follows_own) ? Start::No : could_start_(*units.pod_set, need_so_far_);
  }

  // Returns whether the job has now had its last turn.
  bool take_turn(OrderWalk& walk, OrderWalk::Job& job, std::int64_t stride) {
    const UnplacedUnits& units = job.work.back();
    const Application& application = job.application();
    const bool is_held = holds_.contains(units.pod_set->pod_class->nomination);
    bool is_own = &application == pod_.application;
    const Start start = start_of(units);
    if (start == Start::No) {
      walk.refuse(job);
      return is_own && !is_job_by_itself(pod_) && job.work.empty();
    }
    if (start == Start::Maybe && !is_own && !is_held) {
      count_without_turn(walk, job);
      return false;
    }
    std::int64_t count = std::min(stride, units.count);
    if (!is_held) count = most_within_limits(application, units, count);
    // If those before it use up a limit of its own, it will meet that next, and should have its room then.
    if (is_explained(units) && need_.own.pods == 0) count = std::max<std::int64_t>(count, 1);

    if (is_own && is_job_by_itself(pod_)) {
      const std::int64_t before = is_explained(units) ? units.count - pods_from_explained() : units.count;
      is_own = before == 0;
      count = std::min(count, std::max<std::int64_t>(before, 1));
    }
    if (count == 0) {
      walk.refuse(job);
    } else {
      if (is_own) add_own(units, count);
      if (!is_own && !is_held) add(application, times(units, count), count * units.pods_each);
      walk.place(job, count);
    }
    return is_own && (is_job_by_itself(pod_) || job.work.empty());
  }

  // Units that may start or not count against the job, but not against the others of their own queue.
  void count_without_turn(OrderWalk& walk, OrderWalk::Job& job) {
    const UnplacedUnits& units = job.work.back();
    const std::int64_t count = most_within_limits(job.application(), units, units.count);
    const Queue& shared = common_ancestor(*job.application().queue, *pod_.application->queue);
    AddedLoad& on_nodes = need_.others[&root_above(shared)];
    on_nodes.size += times(units, count);
    on_nodes.pods += count * units.pods_each;
    walk.charge(shared, times(units, count));
    walk.refuse(job);
  }

  std::int64_t pods_from_explained() {
    const auto& pods = pod_.pod_set->pods;
    if (pods_from_explained_ == 0) pods_from_explained_ = std::distance(pods.find(&pod_), pods.end());
    return pods_from_explained_;
  }

  Resources times(const UnplacedUnits& units, std::int64_t count) const {
    Resources size;
    size.add_multiple(adds_nodes() ? units.size : units.quota_size, count);
    return size;
  }

  bool needs_slot(const Application& application) const {
    return application.slot_need() != SlotNeed::None && !started_.contains(&application);
  }

  std::int64_t most_within_limits(const Application& application, const UnplacedUnits& units, std::int64_t count) {
    const Quotas own_quotas = quotas_of(*pod_.application);
    for (const QuotaUsage* quota : quotas_of(application)) {
      if (std::ranges::count(unlimited_, quota) != 0) continue;
      static const AddedLoad nothing;
      const AddedLoad& others = need_.before(*quota);
      const bool is_shared = std::ranges::count(own_quotas, quota) != 0;
      const AddedLoad& own = is_shared ? need_.own : nothing;
      const std::uint64_t running = quota->running + others.slots + own.slots - (application.has_slot ? 1 : 0);
      if (needs_slot(application) && quota->max_applications != 0 && running >= quota->max_applications) return 0;
      if (quota == own_quotas.back()) continue;  // The root's maximum is the nodes' capacity.
      for (const auto& [resource, amount] : units.quota_size) {
        const std::optional<Total> max = quota->max.find(resource);
        if (!max) continue;
        const Total left = *max - quota->taken(resource) - others.size[resource] - own.size[resource] +
                           held_but_open_to(units, *quota, resource);
        if (left / amount < count && !is_shared) reached_.insert({quota, resource});
        count = saturated(std::clamp<Total>(left / amount, 0, count));
      }
    }
    return count;
  }

  bool take_slot(const Application& application) {
    return !application.has_slot && started_.insert(&application).second;
  }

  void add_own(const UnplacedUnits& units, std::int64_t count) {
    need_.own.size += times(units, count);
    need_.own.pods += count * units.pods_each;
    need_.own.slots += take_slot(*pod_.application) ? 1 : 0;
  }

  void add(const Application& application, const Resources& size, std::int64_t pods, bool takes_nodes = true) {
    const bool takes_slot = take_slot(application);
    const Quotas quotas = quotas_of(application);
    for (const QuotaUsage* quota : quotas) {
      AddedLoad& load = need_.others[quota];
      load.slots += takes_slot ? 1 : 0;
      if (quota == quotas.back() && !takes_nodes) continue;
      load.size += size;
      load.pods += pods;
    }
  }

  Pod& pod_;
  const Quotas& unlimited_;
  const CouldStart& could_start_;
  const Resources& need_so_far_;
  JobNeed need_;
  absl::flat_hash_set<const Nomination*> holds_;
  absl::flat_hash_map<const QuotaUsage*, Held> held_;
  absl::flat_hash_set<const Application*> started_;
  absl::flat_hash_set<std::pair<const QuotaUsage*, ResourceName>> reached_;  // Limits of other jobs alone.
  std::int64_t pods_from_explained_ = 0;
};

Resources total_at(const QuotaUsage& quota, const JobNeed& need) {
  Resources total = need.own.size;
  total += need.before(quota).size;
  return total;
}

// More nodes raise the root's maximum by what is added. Another queue's is raised to what it would hold.
RaisedMaximums maximums_for(const JobNeed& need, const Queue& leaf, bool adds_nodes) {
  RaisedMaximums raised;
  for (const Queue& queue : PathToRoot(leaf)) {
    if ((queue.parent == nullptr) != adds_nodes) continue;
    Resources& max = raised[&queue] = queue.max;
    for (const auto& [resource, added] : total_at(queue, need)) {
      const Total more = adds_nodes ? added : queue.taken(resource) + added - queue.max[resource];
      if (more > 0 && (adds_nodes || queue.max.find(resource))) max.add(resource, more);
    }
  }
  return raised;
}

// The change itself moves the shares, and may let larger pods in, so the walk is repeated until it confirms its
// premise.
JobNeed need_of(Pod& pod, const Queue& top, const Quotas& unlimited, const CouldStart& could_start,
                const Backlog& backlog, WorkMeter& work) {
  constexpr int kMostWalks = 6;
  const WorkBudget budget(work, 300'000);
  const bool adds_nodes = unlimited.empty();
  RaisedMaximums raised;
  JobNeed premise;
  for (int walks = 1;; ++walks) {
    OrderWalk walk(top, pod, backlog, raised);
    const Resources assumed = total_at(top, premise);
    JobNeed need = NeedCount(pod, unlimited, could_start, assumed).run(walk, /*goes_last=*/walks == kMostWalks, work);
    const auto is_confirmed = [&](const QuotaUsage* quota) {
      return total_at(*quota, need).fits_in(total_at(*quota, premise));
    };
    if (std::ranges::all_of(quotas_of(*pod.application), is_confirmed) && walks > 1) return premise;
    if (walks == kMostWalks || budget.is_spent() || (!adds_nodes && !walk.has_compared_queues())) return need;
    raised = maximums_for(need, *pod.application->queue, adds_nodes);
    premise = std::move(need);
  }
}

}  // namespace

const AddedLoad& JobNeed::before(const QuotaUsage& quota) const {
  static const AddedLoad nothing;
  const auto found = others.find(&quota);
  return found != others.end() ? found->second : nothing;
}

std::string describe_before(std::int64_t count, std::string_view noun) {
  return "the " + (count == 1 ? std::string(noun) : counted(count, noun)) + " before it";
}

JobNeed need_of_limits(Pod& pod, const Backlog& backlog, WorkMeter& work) {
  const CouldStart has_nodes = [&](const PodSet& pod_set, const Resources& /*need*/) {
    const std::optional<Wait>& wait = pod_set.state().wait;
    const bool lacks_nodes = wait && lack_of(wait->refusal) == Lack::Nodes;
    return lacks_nodes && pod_set.first_pod().application != pod.application ? Start::No : Start::Yes;
  };
  return need_of(pod, highest_limited_queue(*pod.application), quotas_of(*pod.application), has_nodes, backlog, work);
}

JobNeed need_of_guarantee(Pod& pod, const Backlog& backlog, WorkMeter& work) {
  const CouldStart could_preempt = [](const PodSet& pod_set, const Resources& /*need*/) {
    const std::optional<Wait>& wait = pod_set.state().wait;
    return wait && wait->needs_other_nodes ? Start::No : Start::Yes;
  };
  return need_of(pod, *pod.application->queue, quotas_of(*pod.application), could_preempt, backlog, work);
}

JobNeed need_of_nodes(Pod& pod, const Node* example, const Backlog& backlog, NodeIndex& index) {
  absl::flat_hash_map<Shape, Start> by_shape;
  const auto on_example = [&](const Shape& shape) {
    const auto [known, is_new] = by_shape.try_emplace(shape, Start::No);
    if (!is_new || !index.admitted(shape).contains(example->id)) return known->second;
    // What refuses it there, such as a host port or the devices in use, may be otherwise on a new node.
    const constraints::Trial none;
    const NodeIndex::Checks checks = index.checks_for(shape, none);
    return known->second = checks && !checks->refusal(example->id) ? Start::Yes : Start::Maybe;
  };
  const CouldStart suits_new_nodes = [&](const PodSet& pod_set, const Resources& need) {
    Pod& first = pod_set.first_pod();
    if (first.has_required_node()) return Start::No;
    if (example == nullptr) {
      const bool is_alike = pod_set.shape()->filter == pod.pod_set->shape()->filter;
      return is_alike || first.application != pod.application ? Start::Yes : Start::No;
    }
    Resources largest = example->capacity;
    largest.raise_to(need);
    const Unit unit(first);
    Start least = Start::Yes;
    Start most = Start::No;
    for (const PodSet* members : unit.pod_sets()) {
      Start start = members->shape()->size->fits_in(largest) ? on_example(members->shape()) : Start::No;
      // The remedy says nothing of the new nodes' devices.
      if (!members->first_pod().spec->devices->claims.empty()) start = std::min(start, Start::Maybe);
      least = std::min(least, start);
      most = std::max(most, start);
    }
    return least == most ? most : Start::Maybe;
  };
  return need_of(pod, root_above(*pod.application->queue), {}, suits_new_nodes, backlog, index.work());
}

}  // namespace alicorn::engine
