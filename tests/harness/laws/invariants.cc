#include "harness/laws/invariants.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "harness/laws/group_laws.h"
#include "harness/laws/naive_room.h"
#include "harness/laws/time_laws.h"
#include "harness/laws/violation.h"

namespace alicorn::test {
namespace {

using PodTest = std::function<bool(const PodRow&)>;

bool preempts(const PodRow& pod) { return is_nominated_for(NominationKind::Preemption, pod); }
// Once the pods that are leaving have gone, and those that wait for them have come.
bool will_run(const PodRow& pod) { return pod.node ? !is_leaving(pod) : preempts(pod); }

class Laws {
 public:
  Laws(const ClusterView& before, const ClusterView& after, const std::vector<Record>& records, const Heard& heard)
      : before_(before), after_(after), records_(records), heard_(heard) {
    for (const PodRow& pod : before.pods) earlier_[pod.spec->uid] = &pod;
    for (const PodRow& pod : after.pods) later_[pod.spec->uid] = &pod;
  }

  void check() const {
    for (const PodRow& pod : after_.pods) {
      if (!earlier_.contains(pod.spec->uid)) continue;
      if (pod.node && !was(pod).node) check_placement(pod);
      if (pod.deletion == DeletionReason::Preempted && was(pod).deletion != DeletionReason::Preempted)
        check_victim(pod);
      if (preempts(pod) && !preempts(was(pod)) && !pod.nomination->victims.empty()) check_preemption(pod);
    }
    for (const ApplicationRow& application : after_.applications) check_start(application);
    check_bound_on_holds();
    expect_lawful_groups(before_, after_, heard_);
    expect_lawful_in_time(before_, after_);
  }

 private:
  const PodRow& was(const PodRow& pod) const { return *earlier_.at(pod.spec->uid); }
  const ApplicationRow& application_of(const PodRow& pod) const { return after_.applications[*pod.application]; }
  bool is_in(const PodRow& pod, const QueueRow& queue) const {
    return pod.application && is_below(application_of(pod).queue, queue);
  }

  // From the leaf up, without the root.
  std::vector<const QueueRow*> path_of(const std::string& leaf) const {
    std::vector<const QueueRow*> path;
    for (const QueueRow& queue : after_.queues) {
      if (queue.parent && is_below(leaf, queue)) path.insert(path.begin(), &queue);
    }
    return path;
  }

  Amount sum(const std::string& resource, const PodTest& counts) const {
    Amount total = 0;
    for (const PodRow& pod : after_.pods) total += counts(pod) ? amount_of(pod.spec->requests, resource) : 0;
    return total;
  }

  // In the resources that the pod asks for.
  bool is_within(const PodRow& pod, const ResourceMap& limit, const PodTest& counts) const {
    return is_within(*pod.spec->requests, limit, counts);
  }

  bool is_within(const ResourceMap& asked, const ResourceMap& limit, const PodTest& counts) const {
    return std::ranges::all_of(asked, [&](const auto& wanted) {
      return !limit.contains(wanted.first) || sum(wanted.first, counts) <= *find_value(limit, wanted.first);
    });
  }

  // Whether the pass placed or nominated no pod outside this one's unit.
  bool is_sole_decision(const PodRow& pod) const {
    const auto is_released = [&](const PodRow& other) {
      return other.deletion == DeletionReason::Released && was(other).deletion != other.deletion;
    };
    const auto adds = [](const Record& r) { return r.type == RecordType::Node && r.change == RecordChange::Add; };
    return std::ranges::none_of(after_.pods, is_released) &&
           std::ranges::count_if(records_, adds) == std::ssize(unit_of(pod, after_));
  }

  void check_placement(const PodRow& pod) const {
    const NodeSpec& node = *after_.nodes[*pod.node].spec;
    const ApplicationRow& application = application_of(pod);
    const std::string& name = pod.spec->name;
    // Devices have laws of their own. Their count is overfilled by a pod that was bound without any, or whose devices
    // have left their slice.
    ResourceMap asked;
    for (const auto& [resource, amount] : *pod.spec->requests) {
      const bool is_claimed = resource == "gpu" && !pod.spec->devices->claims.empty();
      if (!is_claimed && !resource.starts_with(kDeviceClassPrefix)) asked[resource] = amount;
    }
    require(is_within(asked, node.capacity, [&](const PodRow& other) { return other.node == pod.node; }),
            "a pod overfills its node", name);
    require(naively_passes_filter(*pod.spec, node), "a pod is on a node that it may not use", name);
    require(has_no_clash(pod), "a pod clashes with another", name);
    require(!takes_held_room(pod), "a pod takes room that is held", name);
    require(!application.gang || application.gang->phase != GangPhase::Forming || pod.spec->membership->placeholder,
            "a pod runs before its gang has formed", name);
    if (pod.took_over) return;
    for (const QueueRow* queue : path_of(application.queue)) {
      const auto is_here = [&](const PodRow& other) { return other.node && is_in(other, *queue); };
      require(is_within(pod, queue->quota.max, is_here), "a pod overfills its queue", name);
      check_limit(pod, queue->users, is_here, [](const ApplicationRow& row) { return row.user.name; });
      check_limit(pod, queue->groups, is_here, [](const ApplicationRow& row) { return row.charged_group; });
    }
  }

  void check_limit(const PodRow& pod, const std::vector<UsageRow>& accounts, const PodTest& is_here,
                   const std::function<std::string(const ApplicationRow&)>& holder_of) const {
    const auto account = std::ranges::find(accounts, holder_of(application_of(pod)), &UsageRow::name);
    if (account == accounts.end()) return;
    const auto counts = [&](const PodRow& other) {
      return is_here(other) && holder_of(application_of(other)) == account->name;
    };
    require(is_within(pod, account->max, counts), "a pod passes the limit of its user or group", pod.spec->name);
  }

  // Of the rules about other pods, those that no later placement of the same pass can have made false.
  bool has_no_clash(const PodRow& pod) const {
    if (pod.spec->peer_rules->host_ports.empty() && pod.spec->peer_rules->anti_affinity.empty()) return true;
    ClusterView others = after_;
    for (PodRow& other : others.pods) {
      // A placeholder that will not go gives way to its member all the same.
      const bool is_replaced =
          other.deletion == DeletionReason::Replaced ||
          (other.deletion == DeletionReason::Released && was(other).deletion == DeletionReason::Replaced);
      if (other.spec == pod.spec || is_replaced) other.node.reset();
    }
    PodSpec loner = *pod.spec;
    loner.peer_rules.edit().affinity.clear();
    loner.peer_rules.edit().spread.clear();
    return naively_suits_peers(others, heard_, loner, *others.nodes[*pod.node].spec);
  }

  // Only the plain case: the naive scheduler checks who may pass whose hold.
  bool takes_held_room(const PodRow& pod) const {
    const std::optional<PodGroupRow>& group = before_.applications[*was(pod).application].pod_group;
    // A member whose back-off has just ended joins its group's minimum only in the pass.
    const bool is_needed = was(pod).in_minimum || (group && group->phase != PodGroupPhase::Running);
    if (was(pod).nomination || pod.spec->membership->placeholder || is_needed || time_decides(before_) ||
        is_trusted_daemon(*pod.spec, after_))
      return false;
    if (!is_sole_decision(pod)) return false;
    const auto holds = [&](const PodRow& other) {
      const auto holds_node = [&](const PodRow& row) {
        return is_nominated_for(NominationKind::Hold, row) && row.nomination->node == pod.node &&
               !row.nomination->stalled;
      };
      return holds_node(other) && holds_node(was(other)) && priority_of_unit(other, after_) >= pod.spec->priority &&
             application_of(other).queue == application_of(pod).queue;
    };
    const auto is_there_or_held = [&](const PodRow& other) { return other.node == pod.node || holds(other); };
    return std::ranges::any_of(after_.pods, holds) &&
           !is_within(pod, after_.nodes[*pod.node].spec->capacity, is_there_or_held);
  }

  // A cluster that has shrunk, or a lower setting, ends no hold. But no new one may then be added.
  void check_bound_on_holds() const {
    std::map<std::uint64_t, std::set<RowIndex>> nodes_by_hold;
    std::set<std::uint64_t> with_topology;
    bool any_new = false;
    for (const PodRow& pod : after_.pods) {
      if (!is_nominated_for(NominationKind::Hold, pod) || !pod.nomination->node || is_trusted_daemon(*pod.spec, after_))
        continue;
      nodes_by_hold[pod.nomination->serial].insert(*pod.nomination->node);
      if (pod.nomination->has_topology) with_topology.insert(pod.nomination->serial);
      any_new |= !was(pod).nomination;
    }
    std::size_t total = 0;
    std::size_t largest = 0;
    for (const auto& [serial, nodes] : nodes_by_hold) {
      total += nodes.size();
      largest = std::max(largest, nodes.size());
      for (const std::uint64_t other : with_topology) {
        if (other != serial && with_topology.contains(serial))
          largest = std::max(largest, nodes.size() + nodes_by_hold.at(other).size());
      }
    }
    const std::size_t most = after_.nodes.size() * after_.configuration->settings.holds.most_nodes_percent / 100;
    require(!any_new || total - largest <= most ||
                !std::ranges::all_of(before_.pods,
                                     [&](const PodRow& pod) {
                                       return !pod.nomination ||
                                              (later_.contains(pod.spec->uid) && later_.at(pod.spec->uid)->nomination);
                                     }),
            "holds close too many nodes");
  }

  void check_victim(const PodRow& victim) const {
    const PodSpec& spec = *victim.spec;
    require(spec.ours && !is_trusted_daemon(spec, after_), "a victim is foreign or a trusted DaemonSet's", spec.name);
    require(!spec.deleting && was(victim).deletion != DeletionReason::Released, "a victim was leaving already",
            spec.name);
  }

  // The node's capacity, less what other units and other schedulers' pods held there before or after the pass.
  ResourceMap unheld_capacity(RowIndex node, const PodRow& pod) const {
    ResourceMap capacity = after_.nodes[node].spec->capacity;
    const auto subtract = [&](const PodSpec& holder) {
      for (const auto& [resource, amount] : *holder.requests) capacity[resource] -= amount;
    };
    for (const PodSpecPtr& foreign : after_.nodes[node].foreign_nominees) subtract(*foreign);
    for (const PodRow& other : after_.pods) {
      const auto holds_node = [&](const PodRow& row) {
        return is_nominated_for(NominationKind::Hold, row) && row.nomination->node == node;
      };
      const bool is_own = other.spec == pod.spec || (other.application == pod.application && preempts(other));
      if (!is_own && (holds_node(other) || holds_node(was(other)))) subtract(*other.spec);
    }
    return capacity;
  }

  // Whether every node of the unit will have room for its pods there. With `spared`, whether that is so beside all
  // holds even if that pod stays.
  bool will_have_room(const std::vector<const PodRow*>& unit, const PodRow* spared) const {
    return std::ranges::all_of(unit, [&](const PodRow* pod) {
      const RowIndex node = *pod->nomination->node;
      const ResourceMap room = spared != nullptr ? unheld_capacity(node, *pod) : after_.nodes[node].spec->capacity;
      return is_within(*pod, room, [&](const PodRow& other) {
        return other.node ? other.node == node && (!is_leaving(other) || &other == spared)
                          : other.nomination && other.nomination->takes_room && other.nomination->node == node;
      });
    });
  }

  // For the pod that lists its unit's victims.
  void check_preemption(const PodRow& pod) const {
    const std::vector<const PodRow*> unit = unit_of(pod, after_);
    require(will_have_room(unit, nullptr), "the victims make no room", pod.spec->name);
    const bool requires_node = is_daemon(*pod.spec);

    const auto all_victims = [&](const PodTest& test) {
      return std::ranges::all_of(pod.nomination->victims,
                                 [&](const PodSpecPtr& spec) { return test(*later_.at(spec->uid)); });
    };
    const bool reclaims_loans = all_victims([&](const PodRow& victim) { return is_late(victim, after_); });
    const bool is_by_priority =
        !requires_node && path_of(application_of(pod).queue)[0]->properties.preempts_within_queue &&
        all_victims([&](const PodRow& victim) { return application_of(victim).queue == application_of(pod).queue; });
    if (!is_trusted_daemon(*pod.spec, after_) && !reclaims_loans) check_right_to_preempt(pod);
    if (!requires_node && !reclaims_loans && !is_by_priority) check_guarantee(pod);

    for (const PodSpecPtr& spec : pod.nomination->victims) {
      const PodRow& victim = *later_.at(spec->uid);
      if (!reclaims_loans) check_any_reach(pod, victim, is_by_priority);
      if (goes_whole(victim, after_) || has_kept_room(before_) || !is_sole_decision(pod) ||
          !std::ranges::all_of(unit, [&](const PodRow* p) { return only_lacks_resources(*p); }))
        continue;
      require(!will_have_room(unit, &victim) || quota_needs(pod, victim), "a victim dies for nothing", spec->name);
    }
  }

  void check_any_reach(const PodRow& pod, const PodRow& victim, bool is_by_priority) const {
    const PodSpec& spec = *victim.spec;
    if (is_trusted_daemon(*pod.spec, after_)) {
      require(
          (victim.node == pod.nomination->node || goes_whole(victim, after_)) && spec.priority <= pod.spec->priority,
          "a victim is beyond a DaemonSet pod's reach", spec.name);
    } else if (is_daemon(*pod.spec)) {
      check_reach_of_tenants_daemon(pod, victim);
    } else if (is_by_priority) {
      require(spec.priority < priority_of_unit(pod, after_) &&
                  path_of(application_of(pod).queue)[0]->properties.preemption_policy != PreemptionPolicy::Disabled,
              "a victim in the pod's own queue is beyond its reach", spec.name);
    } else {
      check_reach(pod, victim);
    }
  }

  bool only_lacks_resources(const PodRow& pod) const {
    const auto has_rules = [&](const PodRow& row) {
      return heard_.involves_devices(*row.spec) || row.spec->peer_rules != PeerRulesSpec() ||
             row.spec->volumes != VolumeNeeds();
    };
    const auto repels = [](const PodRow& row) { return !row.spec->peer_rules->anti_affinity.empty(); };
    return !has_rules(pod) && std::ranges::none_of(after_.pods, repels);
  }

  // The first members of a group ask their quotas for all of its minResources.
  bool awaits_members(const PodRow& pod) const {
    const std::optional<PodGroupRow>& group = application_of(pod).pod_group;
    return pod.in_minimum && group->placed == 0 && !group->min_resources.empty();
  }

  bool quota_needs(const PodRow& pod, const PodRow& victim) const {
    if (awaits_members(pod)) return true;
    return std::ranges::any_of(path_of(application_of(pod).queue), [&](const QueueRow* queue) {
      const auto counts = [&](const PodRow& other) {
        return is_in(other, *queue) && (will_run(other) || &other == &victim);
      };
      const ResourceMap size = size_of(unit_of(pod, after_));
      return !is_within(size, queue->quota.max, counts) || !is_within(size, queue->quota.guaranteed, counts);
    });
  }

  void check_right_to_preempt(const PodRow& pod) const {
    const Duration delay = path_of(application_of(pod).queue)[0]->properties.preemption_delay;
    require(after_.configuration->queues->default_partition().preemption && pod.spec->may_preempt &&
                pod.spec->created + delay <= after_.now,
            "a pod preempts that may not, or not yet", pod.spec->name);
  }

  void check_reach_of_tenants_daemon(const PodRow& pod, const PodRow& victim) const {
    require((victim.node == pod.nomination->node || goes_whole(victim, after_)) &&
                victim.spec->priority < pod.spec->priority,
            "a victim is beyond a DaemonSet pod's reach", victim.spec->name);
    const std::string& queue = application_of(victim).queue;
    if (queue != application_of(pod).queue) check_reach(pod, victim);
    require(path_of(queue)[0]->properties.preemption_policy != PreemptionPolicy::Disabled,
            "a victim's queue has disabled preemption", victim.spec->name);
  }

  void check_guarantee(const PodRow& pod) const {
    const std::vector<const QueueRow*> path = path_of(application_of(pod).queue);
    const auto guarantor =
        std::ranges::find_if(path, [](const QueueRow* queue) { return !queue->quota.guaranteed.empty(); });
    require(guarantor != path.end(), "a pod preempts without a guarantee", pod.spec->name);
    // Others that got room in the same pass may have come later, and need not have asked for this guarantee.
    const auto counts = [&](const PodRow& other) {
      if (!is_in(other, **guarantor) || !will_run(other)) return false;
      return was(other).node || preempts(was(other)) ||
             (!other.node && is_in(other, *path[0]) && !is_daemon(*other.spec));
    };
    // A guarantee counts in what is short. Without a shortage that it names, it counts in all that it does name.
    const ResourceMap& guaranteed = (*guarantor)->quota.guaranteed;
    const ResourceMap shortages = shortages_of(pod);
    const auto is_named = [&](const auto& entry) { return guaranteed.contains(entry.first); };
    const ResourceMap size = size_of(unit_of(pod, after_));
    const bool is_within_some =
        std::ranges::any_of(size, [&](const auto& entry) { return is_within(ResourceMap{entry}, guaranteed, counts); });
    const bool is_exact = is_sole_decision(pod) && std::ranges::any_of(shortages, is_named);
    require(is_exact ? is_within(shortages, guaranteed, counts) : is_within_some, "a pod preempts past its guarantee",
            pod.spec->name);
  }

  // What the unit would lack on its nodes, or in a maximum, if its victims stayed.
  ResourceMap shortages_of(const PodRow& pod, bool beside_holds = false) const {
    const auto stays = [&](const PodRow& other) { return will_run(other) || (other.node && !is_leaving(was(other))); };
    ResourceMap shortages;
    for (const PodRow* member : unit_of(pod, after_)) {
      const RowIndex node = *member->nomination->node;
      const auto is_there = [&](const PodRow& other) {
        const bool comes = other.nomination && other.nomination->takes_room && other.nomination->node == node;
        return other.node ? other.node == node && stays(other) : comes;
      };
      const ResourceMap room = beside_holds ? unheld_capacity(node, *member) : after_.nodes[node].spec->capacity;
      for (const auto& entry : *member->spec->requests) {
        bool is_short = !is_within(ResourceMap{entry}, room, is_there);
        for (const QueueRow* queue : path_of(application_of(pod).queue)) {
          is_short |= !is_within(ResourceMap{entry}, queue->quota.max,
                                 [&](const PodRow& o) { return is_in(o, *queue) && stays(o); });
        }
        if (is_short) shortages.insert(entry);
      }
    }
    return shortages;
  }

  void check_reach(const PodRow& pod, const PodRow& victim) const {
    const std::string& name = victim.spec->name;
    std::vector<const QueueRow*> ours = path_of(application_of(pod).queue);
    std::vector<const QueueRow*> theirs = path_of(application_of(victim).queue);
    require(ours[0] != theirs[0], "a victim is in the pod's own queue", name);
    require(theirs[0]->properties.preemption_policy != PreemptionPolicy::Disabled,
            "a victim's queue has disabled preemption", name);
    std::erase_if(ours, [&](const QueueRow* queue) { return is_in(victim, *queue); });
    std::erase_if(theirs, [&](const QueueRow* queue) { return is_in(pod, *queue); });

    std::int64_t lead = std::int64_t{pod.spec->priority} - victim.spec->priority;
    bool priority_fence = false;
    for (const QueueRow* queue : ours) {
      require(queue->properties.preemption_policy != PreemptionPolicy::Fence, "a victim is outside the fence", name);
      lead += queue->properties.priority_offset;
      priority_fence |= queue->properties.priority_fence;
    }
    for (const QueueRow* queue : theirs) {
      lead -= queue->properties.priority_offset;
      priority_fence |= queue->properties.priority_fence;
      // The rest of a gang may take its queue below the guarantee.
      const auto takes_gang = [&](const PodSpecPtr& other) { return goes_whole(*later_.at(other->uid), after_); };
      if (!is_sole_decision(pod) || awaits_members(pod) || std::ranges::any_of(pod.nomination->victims, takes_gang))
        continue;
      // It must still have its guarantee in one of the short resources that the guarantee names and the victim has.
      bool is_protected = false;
      bool is_over = false;
      for (const auto& [resource, amount] : shortages_of(pod, /*beside_holds=*/true)) {
        if (!victim.spec->requests->contains(resource)) continue;
        const Amount left = sum(resource, [&](const PodRow& other) { return is_in(other, *queue) && will_run(other); });
        const bool is_named = queue->quota.guaranteed.contains(resource);
        is_protected |= is_named && shortages_of(pod).contains(resource);
        is_over |= (is_named || theirs.size() > 1) && left >= amount_of(queue->quota.guaranteed, resource);
      }
      require(is_over || !is_protected, "a victim's queue falls below its guarantee", name);
    }
    require(lead >= 0 || priority_fence, "a victim has the higher priority", name);
  }

  void check_start(const ApplicationRow& application) const {
    const auto earlier = std::ranges::find(before_.applications, application.id, &ApplicationRow::id);
    for (const QueueRow* queue : path_of(application.queue)) {
      if (earlier->has_slot || !application.has_slot || queue->quota.max_applications == 0) continue;
      const auto holds_one = [&](const ApplicationRow& other) {
        return other.has_slot && is_below(other.queue, *queue);
      };
      require(std::cmp_less_equal(std::ranges::count_if(after_.applications, holds_one), queue->quota.max_applications),
              "a queue runs too many applications", queue->path);
    }

    std::size_t advanced = 0;
    std::size_t left_behind = 0;
    for (const RowIndex row : application.pods) {
      const PodRow& pod = after_.pods[row];
      if (!pod.spec->membership->placeholder || pod.deletion != DeletionReason::None || was(pod).node) continue;
      const bool advances = pod.node || (preempts(pod) && !preempts(was(pod)));
      const bool was_nominated = preempts(was(pod));  // Then a placeholder may have been lost and replaced since.
      advanced += advances && !was_nominated ? 1 : 0;
      left_behind += advances || was_nominated ? 0 : 1;
    }
    require(advanced == 0 || left_behind == 0, "a gang is placed, or preempts, in part", application.id);
  }

  const ClusterView& before_;
  const ClusterView& after_;
  const std::vector<Record>& records_;
  const Heard& heard_;
  std::map<std::string_view, const PodRow*> earlier_;
  std::map<std::string_view, const PodRow*> later_;
};

std::string story_of(const ClusterView& before, const std::vector<Record>& records) {
  std::map<std::string, std::string> names;
  for (const PodRow& pod : before.pods) names[pod.spec->uid] = pod.spec->name;
  std::string story = "in this pass";
  for (const Record& record : records) {
    if (record.type == RecordType::Request) story += "; victim " + names[record.object.string()];
    if (record.type != RecordType::Node) continue;
    story += fmt::format(
        "; {} {} {} {}", names[record.reference.string()], record.change == RecordChange::Add ? "gets" : "loses",
        record.detail == RecordDetail::NodeReservation ? "a nomination for" : "a place on", record.object.string());
  }
  return story;
}

}  // namespace

void expect_lawful_pass(const ClusterView& before, const ClusterView& after, const std::vector<Record>& records,
                        const Heard& heard) {
  try {
    Laws(before, after, records, heard).check();
  } catch (const Violation& violation) {
    throw Violation(violation.what(), story_of(before, records));
  }
  for (const auto& finished : after.finished)
    require(finished->used.empty() && finished->pending.empty(), "a finished application has pods", finished->id);
}

void LifeCycles::follow(const std::vector<Record>& records) {
  using enum RecordDetail;
  static const std::map<RecordDetail, std::set<RecordDetail>> allowed = {
      {ApplicationNew, {ApplicationAccepted, ApplicationRejected}},
      {ApplicationAccepted, {ApplicationRunning, ApplicationCompleting, ApplicationResuming, ApplicationFailing}},
      {ApplicationResuming, {ApplicationAccepted, ApplicationRunning, ApplicationCompleting}},
      {ApplicationRunning, {ApplicationCompleting, ApplicationFailing}},
      {ApplicationCompleting, {ApplicationRunning, ApplicationCompleted}},
      {ApplicationFailing, {ApplicationFailed}}};
  for (const Record& record : records) {
    if (record.detail == ApplicationNew) states_[record.object.string()] = ApplicationNew;
    if (record.type != RecordType::Application || record.change != RecordChange::Set) continue;
    const RecordDetail from = std::exchange(states_[record.object.string()], record.detail);
    if (allowed.contains(from) && allowed.at(from).contains(record.detail)) continue;
    throw Violation("an application changes state as it may not",
                    fmt::format("{} from {} to {}", record.object.string(), std::to_underlying(from),
                                std::to_underlying(record.detail)));
  }
}

}  // namespace alicorn::test
