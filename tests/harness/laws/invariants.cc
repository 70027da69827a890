#include "harness/laws/invariants.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "harness/laws/violation.h"

namespace alicorn::test {
namespace {

using PodTest = std::function<bool(const PodRow&)>;

Amount amount_of(const ResourceMap& amounts, const std::string& resource) {
  const Amount* amount = find_value(amounts, resource);
  return amount == nullptr ? 0 : *amount;
}

bool is_leaving(const PodRow& pod) {
  return (pod.spec->deleting || pod.deletion != DeletionReason::None) && !pod.overdue &&
         pod.deletion != DeletionReason::Replaced;
}
bool preempts(const PodRow& pod) { return pod.nomination && pod.nomination->kind == NominationKind::Preemption; }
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
  }

 private:
  const PodRow& was(const PodRow& pod) const { return *earlier_.at(pod.spec->uid); }
  const ApplicationRow& application_of(const PodRow& pod) const { return after_.applications[*pod.application]; }
  static bool is_below(const std::string& path, const QueueRow& queue) {
    return path.starts_with(queue.path) && (path.size() == queue.path.size() || path[queue.path.size()] == '.');
  }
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
    return std::ranges::all_of(*pod.spec->requests, [&](const auto& wanted) {
      return !limit.contains(wanted.first) || sum(wanted.first, counts) <= *find_value(limit, wanted.first);
    });
  }

  bool is_sole_decision() const {
    const auto is_released = [&](const PodRow& pod) {
      return pod.deletion == DeletionReason::Released && was(pod).deletion != pod.deletion;
    };
    return std::ranges::none_of(after_.pods, is_released) && std::ranges::count_if(records_, [](const Record& r) {
                                                               return r.type == RecordType::Node &&
                                                                      r.change == RecordChange::Add;
                                                             }) == 1;
  }

  void check_placement(const PodRow& pod) const {
    const NodeSpec& node = *after_.nodes[*pod.node].spec;
    const ApplicationRow& application = application_of(pod);
    const std::string& name = pod.spec->name;
    require(is_within(pod, node.capacity, [&](const PodRow& other) { return other.node == pod.node; }),
            "a pod overfills its node", name);
    require(naively_passes_filter(*pod.spec, node), "a pod is on a node that it may not use", name);
    require(has_no_clash(pod), "a pod clashes with another", name);
    require(!takes_reserved_node(pod), "a pod takes a reserved node", name);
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

  bool takes_reserved_node(const PodRow& pod) const {
    const NodeRow& node = before_.nodes[*pod.node];
    const auto ends_one = [&](const Record& r) {
      return r.detail == RecordDetail::NodeReservation && r.object == node.spec->name;
    };
    if (was(pod).nomination || is_trusted_daemon(*pod.spec, after_) || std::ranges::any_of(records_, ends_one))
      return false;
    return std::ranges::any_of(node.nominees, [&](RowIndex other) {
      return before_.pods[other].nomination->kind == NominationKind::Reservation;
    });
  }

  void check_victim(const PodRow& victim) const {
    const PodSpec& spec = *victim.spec;
    require(spec.ours && !is_trusted_daemon(spec, after_), "a victim is foreign or a trusted DaemonSet's", spec.name);
    require(!spec.deleting && was(victim).deletion != DeletionReason::Released, "a victim was leaving already",
            spec.name);
  }

  void check_preemption(const PodRow& pod) const {
    const auto will_be_there = [&](const PodRow& other) {
      return other.node
                 ? other.node == pod.nomination->node && !is_leaving(other)
                 : other.nomination && other.nomination->holds_room && other.nomination->node == pod.nomination->node;
    };
    const ResourceMap& capacity = after_.nodes[pod.nomination->node].spec->capacity;
    require(is_within(pod, capacity, will_be_there), "the victims make no room", pod.spec->name);
    const bool requires_node = !pod.spec->node_filter->required_node.empty();
    const bool is_trusted = is_trusted_daemon(*pod.spec, after_);
    if (!is_trusted) check_right_to_preempt(pod);
    if (!requires_node) check_guarantee(pod);

    for (const PodSpecPtr& spec : pod.nomination->victims) {
      const PodRow& victim = *later_.at(spec->uid);
      if (is_trusted) {
        require(victim.node == pod.nomination->node && spec->priority <= pod.spec->priority,
                "a victim is beyond a DaemonSet pod's reach", spec->name);
      } else if (requires_node) {
        check_reach_of_tenants_daemon(pod, victim);
      } else {
        check_reach(pod, victim);
      }
      if (!is_sole_decision() || !only_lacks_resources(pod)) continue;
      const bool node_needs = !is_within(pod, capacity, [&](const PodRow& other) {
        return will_be_there(other) || (&other == &victim && other.node == pod.nomination->node);
      });
      require(node_needs || quota_needs(pod, victim), "a victim dies for nothing", spec->name);
    }
  }

  bool only_lacks_resources(const PodRow& pod) const {
    const auto has_rules = [](const PodRow& row) {
      return row.spec->peer_rules != PeerRulesSpec() || row.spec->volumes != VolumeNeeds();
    };
    const auto repels = [](const PodRow& row) { return !row.spec->peer_rules->anti_affinity.empty(); };
    return !has_rules(pod) && std::ranges::none_of(after_.pods, repels);
  }

  bool quota_needs(const PodRow& pod, const PodRow& victim) const {
    return std::ranges::any_of(path_of(application_of(pod).queue), [&](const QueueRow* queue) {
      const auto counts = [&](const PodRow& other) {
        return is_in(other, *queue) && (will_run(other) || &other == &victim);
      };
      return !is_within(pod, queue->quota.max, counts) || !is_within(pod, queue->quota.guaranteed, counts);
    });
  }

  void check_right_to_preempt(const PodRow& pod) const {
    const Duration delay = path_of(application_of(pod).queue)[0]->properties.preemption_delay;
    require(after_.configuration->queues->default_partition().preemption && pod.spec->may_preempt &&
                pod.spec->created + delay <= after_.now,
            "a pod preempts that may not, or not yet", pod.spec->name);
  }

  void check_reach_of_tenants_daemon(const PodRow& pod, const PodRow& victim) const {
    require(victim.node == pod.nomination->node && victim.spec->priority < pod.spec->priority,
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
             (!other.node && is_in(other, *path[0]) && other.spec->node_filter->required_node.empty());
    };
    require(is_within(pod, (*guarantor)->quota.guaranteed, counts), "a pod preempts past its guarantee",
            pod.spec->name);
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
      const auto keeps_guarantee = [&](const auto& wanted) {
        return sum(wanted.first, [&](const PodRow& other) { return is_in(other, *queue) && will_run(other); }) >=
               amount_of(queue->quota.guaranteed, wanted.first);
      };
      const auto is_guaranteed = [&](const auto& wanted) { return queue->quota.guaranteed.contains(wanted.first); };
      const bool kept = std::ranges::any_of(*pod.spec->requests, [&](const auto& wanted) {
        return (is_guaranteed(wanted) || theirs.size() > 1) && keeps_guarantee(wanted);
      });
      require(kept || queue->quota.guaranteed.empty() || !is_sole_decision(),
              "a victim's queue falls below its guarantee", name);
    }
    require(lead >= 0 || priority_fence, "a victim has the higher priority", name);
  }

  // The placeholders of a forming gang that hold room, or that have none and no promise of any.
  static std::vector<const PodRow*> placeholders_of(const ClusterView& view, const std::string& id, bool holding) {
    std::vector<const PodRow*> found;
    for (const PodRow& pod : view.pods) {
      if (!pod.application || !pod.spec->membership->placeholder || pod.deletion != DeletionReason::None ||
          pod.spec->deleting)
        continue;
      const ApplicationRow& application = view.applications[*pod.application];
      if (application.id != id || application.gang->phase != GangPhase::Forming) continue;
      if (holding ? pod.node || pod.nomination : !pod.node && !preempts(pod)) found.push_back(&pod);
    }
    return found;
  }

  void check_start(const ApplicationRow& application) const {
    const auto earlier = std::ranges::find(before_.applications, application.id, &ApplicationRow::id);
    for (const QueueRow* queue : path_of(application.queue)) {
      if (earlier->holds_slot || !application.holds_slot || queue->quota.max_applications == 0) continue;
      const auto holds_one = [&](const ApplicationRow& other) {
        return other.holds_slot && is_below(other.queue, *queue);
      };
      require(std::cmp_less_equal(std::ranges::count_if(after_.applications, holds_one), queue->quota.max_applications),
              "a queue runs too many applications", queue->path);
    }

    const std::vector<const PodRow*> holding = placeholders_of(after_, application.id, true);
    if (holding.empty() || !placeholders_of(before_, application.id, true).empty()) return;
    if (placeholders_of(after_, application.id, false).empty()) return;
    if (std::ranges::any_of(holding, [&](const PodRow* pod) { return was(*pod).node.has_value(); })) return;  // Spared.
    for (const ApplicationRow& other : after_.applications) {
      const auto is_placed = [](const PodRow* pod) { return pod->node.has_value(); };
      if (std::ranges::none_of(placeholders_of(before_, other.id, true), is_placed)) continue;
      if (placeholders_of(after_, other.id, true).empty()) continue;  // It has been preempted.
      for (const PodRow* wanting : placeholders_of(after_, other.id, false)) {
        const NodeSpec& node =
            *after_.nodes[holding[0]->node.value_or(holding[0]->nomination ? holding[0]->nomination->node : 0)].spec;
        require(wanting->paused || !naively_passes_filter(*wanting->spec, node), "two rival gangs are partly placed",
                application.id + " and " + other.id);
      }
    }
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
        record.detail == RecordDetail::NodeReservation ? "a claim on" : "a place on", record.object.string());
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
