#include "engine/planning/preemption/scope.h"

#include <algorithm>
#include <limits>
#include <ranges>

namespace alicorn::engine {

Instant protected_until(const Pod& pod) {
  const Application& application = *pod.application;
  const Duration min_runtime = std::min(application.queue->properties.min_runtime, kLongestDelay);
  if (min_runtime == Duration::zero()) return {};
  Instant started = pod.placed_at;
  if (application.pod_group) {
    started = std::min(started, application.pod_group->run.started_at);
  } else if (!pod.spec->membership->shares_generated_id) {
    started = std::min(started, application.running_since().value_or(kNever));
  }
  return started + min_runtime;
}

PreemptionScope::PreemptionScope(const Unit& unit, const Trial& trial, Instant now, Right right, Sparing sparing,
                                 Supposing supposing)
    : unit_(unit),
      leaf_(unit.queue()),
      trial_(trial),
      now_(now),
      right_(right),
      sparing_(sparing),
      any_priority_(supposing.any_priority) {
  for (const Queue& queue : PathToRoot(leaf_)) {
    if (queue.parent == nullptr) break;
    add_caps(queue, queue.max, /*is_guarantee=*/false);
    const Resources& guarantee =
        &queue == &leaf_ && supposing.guarantee != nullptr ? *supposing.guarantee : queue.guaranteed;
    // A leaf with a guarantee of its own does not draw on its ancestors'.
    if (guarantee.empty() || highest_guarantor_ == &leaf_ || needs_victims()) continue;
    add_caps(queue, guarantee, /*is_guarantee=*/true);
    highest_guarantor_ = &queue;
  }
  for (const Cap& cap : caps_) {
    if (!cap.is_guarantee && is_passed(cap)) short_of_quota_.push_back(cap.resource);
  }
  subtree_ = &find_subtree();
}

void PreemptionScope::add_caps(const Queue& queue, const Resources& limit, bool is_guarantee) {
  for (const auto& [resource, amount] : unit_.quota_size()) {
    if (const std::optional<Total> most = limit.find(resource)) {
      caps_.push_back({&queue, resource, *most - amount, is_guarantee});
    }
  }
}

// A full queue is a fence too: victims outside it would free none of its quota.
const Queue& PreemptionScope::find_subtree() const {
  const auto is_full = [&](const Queue* queue) {
    return std::ranges::any_of(
        caps_, [&](const Cap& cap) { return cap.queue == queue && !cap.is_guarantee && is_passed(cap); });
  };
  const Queue* queue = &leaf_;
  while (queue->parent != nullptr && queue->properties.preemption_policy != PreemptionPolicy::Fence &&
         !is_full(queue)) {
    queue = queue->parent;
  }
  return *queue;
}

std::optional<PreemptionStatus> PreemptionScope::obstacle() const {
  if (needs_victims()) return std::nullopt;
  if (std::ranges::none_of(caps_, &Cap::is_guarantee)) return PreemptionStatus::NoGuarantee;
  const auto is_own_and_passed = [&](const Cap& cap) { return cap.queue == &leaf_ && is_passed(cap); };
  const bool is_over_maximum =
      std::ranges::any_of(caps_, [&](const Cap& cap) { return !cap.is_guarantee && is_own_and_passed(cap); });
  const bool is_over_in_all =
      std::ranges::all_of(caps_, [&](const Cap& cap) { return !cap.is_guarantee || is_own_and_passed(cap); });
  if (is_over_maximum || is_over_in_all) return PreemptionStatus::OverGuarantee;
  return subtree_ == &leaf_ ? std::optional(PreemptionStatus::Fenced) : std::nullopt;
}

PreemptionScope::Candidates PreemptionScope::candidates() const {
  Candidates found;
  if (right_ == Right::Guarantee) {
    add_candidates_below(*subtree_, found);
    return found;
  }
  const std::optional<std::int32_t> lowest = leaf_.running_priorities.lowest();
  found.any_outranked =
      lowest && *lowest < unit_.priority() && leaf_.properties.preemption_policy != PreemptionPolicy::Disabled;
  if (found.any_outranked) found.lowest = victim_priority(*lowest, leaf_);
  return found;
}

void PreemptionScope::add_candidates_below(const Queue& queue, Candidates& found) const {
  ++found.queues_visited;
  const std::optional<std::int32_t> own = queue.running_priorities.lowest();
  const std::optional<std::int64_t> ceiling = own ? ceiling_in(queue) : std::nullopt;
  if (ceiling && could_spare_anything(queue)) {
    const VictimPriority lowest = victim_priority(*own, queue);
    found.lowest = std::min(lowest, found.lowest.value_or(lowest));
    found.any_outranked |= *own <= *ceiling;
  }
  for (const Queue* child : queue.children_in_use) add_candidates_below(*child, found);
}

bool PreemptionScope::covers(const Pod& victim) const {
  if (!outranks(victim)) return false;
  const Instant of_age = protected_until(victim);
  if (of_age > now_) next_of_age_ = std::min(next_of_age_, of_age);
  return of_age <= now_;
}

bool PreemptionScope::outranks(const Pod& victim) const {
  const Queue& queue = *victim.application->queue;
  if (right_ == Right::Priority) {
    const bool is_same_job =
        victim.application == &unit_.application() && !victim.spec->membership->shares_generated_id;
    return &queue == &leaf_ && victim.spec->priority < unit_.priority() && !is_same_job;
  }
  if (unit_.is_daemon()) {
    if (victim.spec->priority >= unit_.priority()) return false;
    if (&queue == &leaf_) return queue.properties.preemption_policy != PreemptionPolicy::Disabled;
  }
  const auto [known, is_new] = ceilings_.try_emplace(&queue);
  if (is_new) known->second = ceiling_in(queue);
  return known->second && victim.spec->priority <= *known->second;
}

std::optional<std::int32_t> PreemptionScope::priority_to_take(const Pod& victim) const {
  using Priority = std::numeric_limits<std::int32_t>;
  const auto priorities = std::views::iota(std::int64_t{Priority::min()}, std::int64_t{Priority::max()} + 1);
  const auto lowest = std::ranges::partition_point(priorities, [&](std::int64_t priority) {
    return ceiling_for(static_cast<std::int32_t>(priority), *victim.application->queue) < victim.spec->priority;
  });
  return lowest != priorities.end() ? std::optional(static_cast<std::int32_t>(*lowest)) : std::nullopt;
}

std::optional<std::int64_t> PreemptionScope::ceiling_in(const Queue& queue) const {
  if (&queue == &leaf_ || queue.properties.preemption_policy == PreemptionPolicy::Disabled) return std::nullopt;
  if (!is_within(queue, *subtree_)) return std::nullopt;
  return any_priority_ ? std::numeric_limits<std::int64_t>::max() : ceiling_for(unit_.priority(), queue);
}

// The unit's priority is carried up to the shared ancestor and down to the victim's queue, through offsets and fences.
std::optional<std::int64_t> PreemptionScope::ceiling_for(std::int32_t own_priority, const Queue& queue) const {
  const Queue* shared = &common_ancestor(leaf_, queue);
  std::int64_t priority = carried_up(own_priority, leaf_, shared);

  absl::InlinedVector<const QueueProperties*, 4> way_down;
  for (const Queue* down = &queue; down != shared; down = down->parent) way_down.push_back(&down->properties);
  for (const QueueProperties* properties : std::views::reverse(way_down)) {
    priority -= properties->priority_offset;
    if (!properties->priority_fence) continue;
    return priority < 0 ? std::nullopt : std::optional(std::numeric_limits<std::int64_t>::max());
  }
  return priority;
}

void PreemptionScope::judge_by(const Shortages& on_nodes) {
  short_ = short_of_quota_;
  short_.insert(short_.end(), on_nodes.begin(), on_nodes.end());
  guarantee_names_shortage_ = std::ranges::any_of(short_, [&](const ResourceName& r) { return is_guaranteed(r); });
}

bool PreemptionScope::is_short(const ResourceName& resource) const { return std::ranges::count(short_, resource) != 0; }

bool PreemptionScope::is_guaranteed(const ResourceName& resource) const {
  return std::ranges::any_of(caps_, [&](const Cap& cap) { return cap.is_guarantee && cap.resource == resource; });
}

bool PreemptionScope::stands_in_the_way(const Cap& cap) const {
  const bool counts = !cap.is_guarantee || !guarantee_names_shortage_ || is_short(cap.resource);
  return counts && is_passed(cap);
}

bool PreemptionScope::is_entitled() const {
  return right_ == Right::Priority ||
         std::ranges::none_of(caps_, [&](const Cap& cap) { return cap.queue == &leaf_ && stands_in_the_way(cap); });
}

PreemptionScope::Guarantors PreemptionScope::guarantors_of(const Queue& queue) const {
  const Queue* shared = &common_ancestor(leaf_, queue);
  Guarantors guarantors;
  for (const Queue* level = &queue; level != shared; level = level->parent) {
    if (!level->guaranteed.empty()) guarantors.push_back(level);
  }
  return guarantors;
}

PreemptionScope::Standing PreemptionScope::standing_of(const Guarantors& guarantors, const ResourceName& resource,
                                                       Total loss) const {
  Standing standing = Standing::NotNamed;
  for (const Queue* guarantor : guarantors) {
    const std::optional<Total> floor = guarantor->guaranteed.find(resource);
    if (!floor) continue;
    if (trial_.load_soon(*guarantor, resource) - loss < *floor) return Standing::Within;
    standing = Standing::Over;
  }
  return standing;
}

// Queues that draw on one guarantee would otherwise take it from each other in turn.
bool PreemptionScope::only_shares_guarantee(const Queue& queue) const {
  return highest_guarantor_ != nullptr && is_within(queue, *highest_guarantor_);
}

bool PreemptionScope::could_spare_anything(const Queue& queue) const {
  const Guarantors guarantors = guarantors_of(queue);
  if (guarantors.empty()) return !only_shares_guarantee(queue);
  return std::ranges::any_of(unit_.quota_size(), [&](const auto& wanted) {
    const Standing standing = standing_of(guarantors, wanted.name, 1);
    return standing == Standing::Over ||
           (standing == Standing::NotNamed && is_guaranteed(wanted.name) && queue.used[wanted.name] > 0);
  });
}

bool PreemptionScope::can_spare(const Pod& victim) const {
  if (right_ == Right::Priority) return true;
  const Guarantors guarantors = guarantors_of(*victim.application->queue);
  bool is_over = false;
  bool is_within = false;
  for (const auto& [resource, loss] : *victim.size) {
    const Standing standing = is_short(resource) ? standing_of(guarantors, resource, loss) : Standing::NotNamed;
    is_over |= standing == Standing::Over;
    is_within |= standing == Standing::Within;
  }
  if (!is_within) return is_over || can_spare_without_shortage(victim, guarantors);
  has_spared_for_one_shortage_ |= is_over;
  return is_over && sparing_ == Sparing::WithinAllShortages;
}

// The victim's guarantees name none of the short resources that it has.
bool PreemptionScope::can_spare_without_shortage(const Pod& victim, const Guarantors& guarantors) const {
  const Queue& queue = *victim.application->queue;
  bool is_guaranteed_some = false;
  bool has_what_unit_is_owed = false;
  for (const auto& [resource, loss] : *victim.size) {
    const Standing standing = standing_of(guarantors, resource, loss);
    // The queue must be over a guarantee that would keep the victim's successor from preempting in turn.
    const bool binds_successor = queue.guaranteed.empty() || queue.guaranteed.find(resource);
    if (standing == Standing::Over && binds_successor && unit_.quota_size()[resource] > 0) return true;
    is_guaranteed_some |= standing != Standing::NotNamed;
    has_what_unit_is_owed |= is_short(resource) && is_guaranteed(resource);
  }
  return (!is_guaranteed_some || has_what_unit_is_owed) && !only_shares_guarantee(queue);
}

bool PreemptionScope::lacks_quota() const {
  return std::ranges::any_of(caps_, [&](const Cap& cap) { return stands_in_the_way(cap); });
}

bool PreemptionScope::frees_lacking_quota(const Pod& victim) const {
  return std::ranges::any_of(caps_, [&](const Cap& cap) {
    return (*victim.size)[cap.resource] > 0 && stands_in_the_way(cap) &&
           is_within(*victim.application->queue, *cap.queue);
  });
}

}  // namespace alicorn::engine
