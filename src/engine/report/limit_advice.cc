#include "engine/report/limit_advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "base/amounts.h"
#include "engine/queueing/unit.h"
#include "engine/report/waits.h"

namespace alicorn::engine {
namespace {

// A queue that the file does not list keeps the limits that it was made with, unless a namespace sets them.
std::string where_to_set(const Queue& queue, bool is_own_limit, std::string_view annotation, const Pod& pod) {
  if (is_listed(queue)) return "";
  if (!is_own_limit || queue.quota_namespace.empty()) return " (list the queue in the queue file to do so)";
  return fmt::format(" (in the annotation yunikorn.apache.org/namespace.{} of the namespace {})", annotation,
                     queue.quota_namespace == pod.spec->namespace_name ? queue.quota_namespace : "that has set it");
}

// Every limit that the job would pass, so that raising one does not lead to the next, or to an invalid queue file.
std::string raise_limits(const Pod& pod, const JobNeed& need) {
  std::vector<std::string> raises;
  const auto add = [&](const auto& quota, const Queue& queue) {
    const bool is_queue = static_cast<const QuotaUsage*>(&quota) == &queue;
    const AddedLoad& before = need.before(quota);
    const std::uint64_t slots = quota.running + before.slots + need.own.slots;
    if (quota.max_applications != 0 && slots > quota.max_applications &&
        pod.application->slot_need() != SlotNeed::None) {
      raises.push_back(fmt::format("maxapplications of {} to {}{}", title_of(quota), slots,
                                   where_to_set(queue, is_queue, "maxApps", pod)));
    }
    ResourceMap max;
    for (const auto& [resource, own] : need.own.size) {
      const Total all = quota.taken(resource) + before.size[resource] + own;
      if (all > quota.max.find(resource).value_or(all)) max[*resource] = saturated(all);
    }
    if (max.empty() || (is_queue && queue.parent == nullptr)) return;
    raises.push_back(fmt::format("the maximum of {} to {}{}", title_of(quota), describe_quota(max, Rounding::Up),
                                 where_to_set(queue, is_queue, "quota", pod)));
  };
  for (const Account* account : pod.application->accounts) add(*account, *account->queue);
  for (const Queue& queue : PathToRoot(*pod.application->queue)) add(queue, queue);
  return fmt::format("Raise {}.", fmt::join(raises, ", and "));
}

// How many members of a gang fit in what is left, if they all ask for as much.
std::string describe_members_that_fit(const Unit& gang, const ResourceName& resource, Amount left) {
  const Total each = (*gang.pod().size)[resource];
  const auto asks_the_same = [&](const PodSet* pod_set) { return (*pod_set->shape()->size)[resource] == each; };
  if (each == 0 || gang.awaits_members() || !std::ranges::all_of(gang.pod_sets(), asks_the_same)) return "";
  return fmt::format(": {} of its {} members would fit", saturated(left / each), gang.pod_count());
}

std::string describe_ahead(std::string_view noun, std::int64_t count) {
  return count == 0 ? "" : ", counting " + describe_before(count, noun);
}

}  // namespace

std::vector<std::string> remedies_for_slots(LimitInTheWay& limit, const QuotaUsage& quota, const Pod& pod,
                                            const JobNeed& need) {
  const auto running = static_cast<Amount>(quota.running);
  const Amount all = running + need.before(quota).slots + need.own.slots;
  limit.job_asks = limit.asked;
  limit.asked_ahead = std::max<Amount>(all - need.own.slots - limit.used, 0);
  return {fmt::format("Wait for {} there to end{}.", counted(all - limit.limit, "application"),
                      describe_ahead("job", need.before(quota).slots)),
          raise_limits(pod, need)};
}

std::vector<std::string> remedies_for_quota(LimitInTheWay& limit, const QuotaUsage& quota, const ResourceName& resource,
                                            Pod& pod, const JobNeed& need) {
  const AddedLoad& before = need.before(quota);
  limit.job_asks = std::max(saturated(need.own.size[resource]), limit.asked);
  limit.asked_ahead = saturated(std::max<Total>(quota.taken(resource) + before.size[resource] - limit.used, 0));
  if (limit.kind == "queue" && limit.queue == kRootQueue)
    return {"Wait for the other gangs of its queue to get the rest of their minResources.", "Add nodes."};

  const Unit unit(pod);
  const std::string raise = raise_limits(pod, need);
  const std::string all_of_it = describe_amount(*resource, limit.limit, Rounding::Down);
  const PodGroup* group = pod.application->pod_group.get();
  if (group != nullptr && group->placed == 0 && group->min_resources[resource] > limit.limit)
    return {fmt::format("Lower minResources in the PodGroup to at most {}: waiting will not help.", all_of_it), raise};
  if (limit.asked > limit.limit) {
    return {fmt::format("Ask for at most {}: the {} alone is over the limit, so waiting will not help.", all_of_it,
                        pod.is_placed_with_gang() ? "gang" : "pod"),
            raise};
  }

  const Total excess = Total{limit.used} + limit.asked_ahead + limit.job_asks - limit.limit;
  std::vector<std::string> remedies = {fmt::format("Wait for pods there to free at least {}{}.",
                                                   describe_amount(*resource, saturated(excess), Rounding::Up),
                                                   describe_ahead("pod", before.size[resource] > 0 ? before.pods : 0)),
                                       raise};
  // Those before it would take the quota that its own hold keeps from them.
  const Amount left = limit.limit - limit.used - (unit.hold() != nullptr ? limit.asked_ahead : 0);
  if (left > 0 && (pod.is_placed_with_gang() || limit.job_asks == limit.asked)) {
    remedies.push_back(fmt::format("Ask for at most {}, which is what is left{}.",
                                   describe_amount(*resource, left, Rounding::Down),
                                   unit.pod_count() > 1 ? describe_members_that_fit(unit, resource, left) : ""));
  }
  return remedies;
}

}  // namespace alicorn::engine
