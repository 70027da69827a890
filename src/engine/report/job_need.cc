#include "engine/report/job_need.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/amounts.h"
#include "engine/planning/precedence.h"
#include "engine/report/order_walk.h"

namespace alicorn::engine {
namespace {

// Whether the change in question would let these pods start, as far as nodes go. It is given the need found so far.
using CouldStart = std::function<bool(const PodSet&, const Resources& need)>;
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

bool has_rules_beyond_filter(const PodSet& pod_set) {
  const constraints::PodConstraints& needs = pod_set.shape()->constraints;
  return needs.rules || needs.volumes || needs.devices || pod_set.pod_class->topology != 0;
}

// One walk of the order, until the job's last pod has had its turn.
class NeedCount {
 public:
  NeedCount(Pod& pod, const Quotas& unlimited, const CouldStart& could_start, const Resources& need_so_far)
      : pod_(pod), unlimited_(unlimited), could_start_(could_start), need_so_far_(need_so_far) {}

  // With `goes_last`, the job is taken to come after all others, which bounds any order.
  JobNeed run(OrderWalk& walk, bool goes_last) && {
    add_holds();
    for (std::int64_t turns = 0; OrderWalk::Job* job = walk.next(); ++turns) {
      // Strides grow, so that the cost follows the number of jobs and not that of pods.
      const bool is_own_done = take_turn(walk, *job, 1 + (turns / kTurnsPerStride));
      if (is_own_done && !goes_last) break;
    }
    return std::move(need_);
  }

 private:
  static constexpr std::int64_t kTurnsPerStride = 1024;

  // What is held is taken whatever the order.
  void add_holds() {
    const Unit unit(pod_);
    for (const QuotaUsage* quota : quotas_of(*pod_.application)) {
      for (const Nomination* hold : quota->holds) {
        const bool is_own = hold->application == pod_.application && !is_job_by_itself(pod_);
        if (is_own || !HoldRights(unit).binds_start(*hold) || !holds_.insert(hold).second) continue;
        const bool takes_new_nodes = !hold->is_kept_room() && could_start_(*hold->pods.front()->pod_set, need_so_far_);
        add(*hold->application, hold->hold.size, std::ssize(hold->pods), takes_new_nodes || !unlimited_.empty());
      }
    }
  }

  // Returns whether the job has now had its last turn.
  bool take_turn(OrderWalk& walk, OrderWalk::Job& job, std::int64_t stride) {
    const UnplacedUnits& units = job.work.back();
    const Application& application = job.application();
    const bool is_explained =
        units.pod_set == pod_.pod_set ||
        (&application == pod_.application && pod_.is_placed_with_gang() && units.pod_set->pod_class->with_gang);
    const bool is_held = holds_.contains(units.pod_set->pod_class->nomination);
    const bool follows_own_gang = &application == pod_.application && need_.own.pods != 0;
    const bool competes =
        is_explained || (!waits_for_other(units, follows_own_gang) && could_start_(*units.pod_set, need_so_far_));
    // Such pods may take the room or not, so they count in full, and their queue keeps its turn as if they had not.
    const bool is_unsure = &application != pod_.application && has_rules_beyond_filter(*units.pod_set);
    std::int64_t count = competes ? std::min(is_unsure ? units.count : stride, units.count) : 0;
    if (!is_held) count = most_within_limits(application, units, count);

    bool is_own = &application == pod_.application;
    if (is_own && is_job_by_itself(pod_)) {
      const std::int64_t before = is_explained ? units.count - pods_from_explained() : units.count;
      is_own = before == 0;
      count = std::min(count, is_own ? 1 : before);
    }
    if (count != 0 && is_own) add_own(units, count);
    if (count != 0 && !is_own && !is_held) add(application, times(units, count), count * units.pods_each);
    if (count == 0 || is_unsure) {
      walk.refuse(job);
    } else {
      walk.place(job, count);
    }
    return is_own && (is_job_by_itself(pod_) || job.work.empty());
  }

  std::int64_t pods_from_explained() {
    const auto& pods = pod_.pod_set->pods;
    if (pods_from_explained_ == 0) pods_from_explained_ = std::distance(pods.find(&pod_), pods.end());
    return pods_from_explained_;
  }

  Resources times(const UnplacedUnits& units, std::int64_t count) const {
    Resources size;
    size.add_multiple(unlimited_.empty() ? units.size : units.quota_size, count);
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
      const AddedLoad& own = std::ranges::count(own_quotas, quota) != 0 ? need_.own : nothing;
      const std::uint64_t running = quota->running + others.slots + own.slots - (application.has_slot ? 1 : 0);
      if (needs_slot(application) && quota->max_applications != 0 && running >= quota->max_applications) return 0;
      if (quota == own_quotas.back()) continue;  // The root's maximum is the nodes' capacity.
      for (const auto& [resource, amount] : units.quota_size) {
        const std::optional<Total> max = quota->max.find(resource);
        if (!max) continue;
        const Total left = *max - quota->taken(resource) - others.size[resource] - own.size[resource];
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
  absl::flat_hash_set<const Application*> started_;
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
                const Backlog& backlog) {
  constexpr int kMostWalks = 6;
  const bool adds_nodes = unlimited.empty();
  RaisedMaximums raised;
  JobNeed premise;
  for (int walks = 1;; ++walks) {
    OrderWalk walk(top, backlog, raised);
    const Resources assumed = total_at(top, premise);
    JobNeed need = NeedCount(pod, unlimited, could_start, assumed).run(walk, /*goes_last=*/walks == kMostWalks);
    const auto is_confirmed = [&](const QuotaUsage* quota) {
      return total_at(*quota, need).fits_in(total_at(*quota, premise));
    };
    if (std::ranges::all_of(quotas_of(*pod.application), is_confirmed) && walks > 1) return premise;
    if (walks == kMostWalks || (!adds_nodes && !walk.has_compared_queues())) return need;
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

JobNeed need_of_limits(Pod& pod, const Backlog& backlog) {
  const CouldStart has_nodes = [&](const PodSet& pod_set, const Resources& /*need*/) {
    const std::optional<Wait>& wait = pod_set.state().wait;
    return !wait || lack_of(wait->refusal) != Lack::Nodes || pod_set.first_pod().application == pod.application;
  };
  return need_of(pod, highest_limited_queue(*pod.application), quotas_of(*pod.application), has_nodes, backlog);
}

JobNeed need_of_nodes(Pod& pod, const Node* example, const Backlog& backlog, NodeIndex& index) {
  const CouldStart suits_new_nodes = [&](const PodSet& pod_set, const Resources& need) {
    Pod& first = pod_set.first_pod();
    if (first.has_required_node()) return false;
    if (example == nullptr)
      return first.application != pod.application || pod_set.shape()->filter == pod.pod_set->shape()->filter;
    Resources largest = example->capacity;
    largest.raise_to(need);
    const auto suits = [&](const PodSet* members) {
      return index.admitted(members->shape()).contains(example->id) && members->shape()->size->fits_in(largest);
    };
    return std::ranges::any_of(Unit(first).pod_sets(), suits);
  };
  return need_of(pod, root_above(*pod.application->queue), {}, suits_new_nodes, backlog);
}

}  // namespace alicorn::engine
