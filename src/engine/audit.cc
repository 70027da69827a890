#include "engine/audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <tuple>

#include "engine/audit_devices.h"
#include "engine/audit_indexes.h"
#include "engine/state/accounts.h"
#include "engine/state/pod_times.h"

namespace alicorn::engine {
namespace {

std::string spell(const Resources& resources) {
  std::string text;
  for (const auto& [name, amount] : resources) text += fmt::format(" {}={}", *name, saturated(amount));
  return "{" + text + " }";
}

struct Recount {
  Resources used;
  Resources pending;  // For a node, what foreign pods occupy is counted here.
  Resources nominated;
  Resources leaving;
  Resources never_ending;
  Resources borrowed;
  absl::btree_map<Duration, std::size_t> pending_limits;
  absl::btree_map<Instant, Resources> limit_ends;
  Priorities priorities;
  std::size_t pods = 0;
  Priorities running_priorities;
  std::size_t nominees = 0;
  std::map<const Nomination*, HoldOnNode> on_node;
  std::size_t holds = 0;
  std::size_t held_nodes = 0;
  std::size_t best_effort = 0;
  std::size_t terminating = 0;
  std::uint64_t running = 0;
  std::uint64_t applications = 0;
};

class Auditor {
 public:
  explicit Auditor(State& state) : state_(state) {}

  std::vector<std::string> run(const Backlog& backlog, NodeIndex& index, const InternTables& tables) {
    state_.pods().for_each([&](const Pod& pod) { count_pod(pod); });
    for (const NominationKind kind :
         {NominationKind::Hold, NominationKind::Preemption, NominationKind::Swap, NominationKind::Foreign}) {
      for (const Nomination* nomination : state_.nominations().of_kind(kind)) count_nomination(*nomination);
    }
    for (const Application* application : state_.applications().by_id()) check_application(*application);
    check_queue(state_.queues().root());
    check_nodes();
    check_refused_classes(backlog, faults_);
    check_node_sets(index, faults_);
    same("the backlog", "classes", backlog.class_count(), classes_.size());
    same("the backlog", "listed classes", backlog.all_classes().size(), classes_.size());
    same("the engine", "pods with limits", state_.limit_timers().size(), limited_pods_);
    same("the nominations", "pods", nominated_pods_, nominees_);
    same("the engine", "sizes", tables.sizes.size(), sizes_.size());
    same("the engine", "shapes", index.shape_count(), shapes_.size());
    devices_.check(faults_, rule_parts_);
    std::int64_t in_demand = 0;
    for (const auto& [kind, pods] : index.gpu_demand().commonest(state_.pods().size() + 1)) {
      rule_parts_.insert(&*kind->nodes);
      in_demand += pods;
    }
    same("the engine", "pods with GPUs", in_demand, gpu_pods_);
    rule_parts_.erase(nullptr);
    same("the engine", "filters, profiles, peer rules and volume lists", tables.rules.interned_count(),
         rule_parts_.size());
    std::ranges::sort(faults_);
    return std::move(faults_);
  }

 private:
  void count_pod(const Pod& pod) {
    const std::string& name = pod.spec->name;
    const ResourceMap size = pod.constraints.devices ? state_.pod_claims().size_of(pod) : *pod.spec->requests;
    expect(pod.size->to_map() == size, name, "has a size other than its requests and devices");
    const bool is_placed = pod.phase == PodPhase::Assumed || pod.phase == PodPhase::Bound;
    expect(is_placed == (pod.node != nullptr), name, "has a phase that does not go with its node");
    expect(is_placed || (pod.phase == PodPhase::Unadmitted) == (pod.application == nullptr), name,
           "has a phase that does not go with its application");
    expect((pod.pod_set != nullptr) == pod.wants_node(), name,
           "is waiting outside the backlog, or in it without waiting");
    expect(state_.unadmitted().contains(pod) == pod.awaits_admission(), name,
           "is wrongly listed as unadmitted, or not");
    sizes_.insert(&*pod.size);
    const auto& [profile, rules, volumes, devices, preferences] = pod.constraints;
    rule_parts_.insert({&*profile, rules ? &*rules : nullptr, volumes ? &*volumes : nullptr,
                        devices ? &*devices : nullptr, preferences ? &*preferences : nullptr});
    if (devices) devices_.count(pod);
    if (pod.pod_set != nullptr) count_pod_set(*pod.pod_set, pod);
    if (pod.node != nullptr) {
      expect(pod.node->pods.contains(pod), name, "is missing from its node");
      Recount& node = recounts_[pod.node];
      (pod.spec->ours ? node.used : node.pending) += *pod.size;
      if (pod.frees_room()) node.leaving += *pod.size;
      if (pod.never_ends()) node.never_ending += *pod.size;
      node.best_effort += is_best_effort(*pod.spec) ? 1 : 0;
      ++node.pods;
      gpu_pods_ += pod.deletion != DeletionReason::Replaced && gpus_in(*pod.size) != 0 ? 1 : 0;
    }
    if (pod.nomination != nullptr) count_nominee(pod);
    expect(pod.deletion != DeletionReason::Replaced || pod.awaited_by != nullptr || pod.application == nullptr, name,
           "is replaced by nobody");
    expect(pod.awaited_by == nullptr || std::ranges::count(pod.awaited_by->victims, &pod) == 1, name,
           "is missing from the nomination that awaits it");
    if (pod.application != nullptr) count_member(pod);
  }

  void count_nominee(const Pod& pod) {
    const Nomination& nomination = *pod.nomination;
    const Node* node = pod.nominated_node;
    const std::string& name = pod.spec->name;
    ++nominees_;
    const bool is_foreign = nomination.kind == NominationKind::Foreign;
    expect(is_foreign ? !pod.spec->ours && pod.node == nullptr : pod.wants_node(), name,
           "is nominated without waiting");
    if (nomination.is_imminent()) ++recounts_[pod.application].nominees;
    if (nomination.kind == NominationKind::Preemption) recounts_[pod.application].nominated += *pod.size;
    expect(node != nullptr || nomination.kind == NominationKind::Hold, name, "is nominated for no node");
    if (node == nullptr) return;
    expect(is_foreign || node->known(), name, "is nominated for an unknown node");
    expect(std::ranges::count(node->nominees, &pod) == 1, name, "is missing from its nominated node");
    Recount& recount = recounts_[node];
    ++recount.nominees;
    if (nomination.takes_room) recount.nominated += *pod.size;
    if (nomination.is_imminent()) return;
    HoldOnNode& hold = recount.on_node[&nomination];
    hold.size += *pod.size;
    ++hold.pods;
    hold.pods_needing_whole_node += pod.needs_whole_node() ? 1 : 0;
  }

  void count_kept_room(const Nomination& kept) {
    const Application& application = *kept.application;
    expect(application.pod_group->kept == &kept && application.pod_group->placed != 0, application.id,
           "keeps room that it should not");
    ++recounts_[&application].holds;
    for (const QuotaUsage* quota : quotas_of(application)) ++holds_by_quota_[quota];
    for (const auto& [node, size] : kept.hold.kept) {
      expect(node->known(), application.id, "keeps room on an unknown node");
      recounts_[node].on_node[&kept].size += size;
    }
  }

  void count_nomination(const Nomination& nomination) {
    if (nomination.is_kept_room()) {
      count_kept_room(nomination);
      return;
    }
    const Pod& first = *nomination.pods.front();
    Resources size;
    std::set<const Node*> nodes;
    for (const Pod* pod : nomination.pods) {
      expect(pod->nomination == &nomination && pod->application == first.application, pod->spec->name,
             "is in the wrong nomination");
      size += *pod->size;
      if (pod->nominated_node != nullptr && (!pod->trusted_daemon || pod->is_placeholder()))
        nodes.insert(pod->nominated_node);
    }
    nominated_pods_ += nomination.pods.size();
    for (const Pod* victim : nomination.victims) {
      expect(victim->awaited_by == &nomination && victim->deletion != DeletionReason::None, victim->spec->name,
             "is awaited, but stays");
      expect(victim->application != nullptr && victim->node != nullptr, victim->spec->name,
             "is a victim without an allocation");
    }
    if (nomination.kind != NominationKind::Hold) return;
    expect(nomination.hold.queue == first.application->queue, first.spec->name, "holds room for another queue");
    if (first.in_minimum && first.application->pod_group->placed == 0)
      size.raise_to(first.application->pod_group->min_resources);
    same(first.spec->name, "held room", nomination.hold.size, size);
    same(first.spec->name, "held nodes", nomination.hold.nodes, nodes.size());
    ++recounts_[first.application].holds;
    recounts_[first.application->queue].held_nodes += nodes.size();
    const auto quotas = quotas_of(*first.application);
    for (const QuotaUsage* quota : std::span(quotas).first(nomination.hold.quotas)) {
      expect(std::ranges::count(quota->holds, &nomination) == 1, first.spec->name,
             "is missing from a quota that it holds");
      ++holds_by_quota_[quota];
    }
  }

  void count_pod_set(const PodSet& pod_set, const Pod& pod) {
    const ClassKey& key = *pod_set.pod_class;
    const Application& application = *pod.application;
    expect(key.queue == application.queue && key.user == accounts::limited_user(application) &&
               key.group == application.group_account && key.slot_need == application.slot_need() &&
               key.priority == pod.spec->priority && key.shape->size == pod.size &&
               key.shape->constraints == pod.constraints && (key.daemon_of != nullptr) == pod.is_daemon() &&
               key.trusted_daemon == (pod.trusted_daemon && !pod.is_placeholder()) &&
               *key.shape->filter == pod.spec->node_filter && key.gang == application.gang.get() &&
               key.task_group == pod.group && key.with_gang == pod.is_placed_with_gang() &&
               key.finishes_group == pod.finishes_group && key.topology == topology_class_of(pod) &&
               key.nomination == pod.nomination && key.run == run_class_of(pod),
           pod.spec->name, "is in the wrong class");
    expect(pod_set.owner->key == sort_key(application), application.id, "is sorted by a stale key");
    classes_.insert(&key);
    shapes_.insert(&*key.shape);
    rule_parts_.insert(&*key.shape->filter);
  }

  void count_member(const Pod& pod) {
    expect(pod.application->pods.contains(pod), pod.spec->name, "is missing from its application");
    expect(pod.node == nullptr || pod.node->known(), pod.spec->name, "is allocated on an unknown node");
    Recount& application = recounts_[pod.application];
    ++application.pods;
    (pod.node != nullptr ? application.used : application.pending) += *pod.size;
    if (pod.node != nullptr) {
      if (pod.frees_room()) application.leaving += *pod.size;
      if (pod.never_ends()) application.never_ending += *pod.size;
      if (pod.loan.is_taken()) application.borrowed += *pod.size;
      if (limit_end_of(pod) != kNever) application.limit_ends[limit_end_of(pod)] += *pod.size;
      limited_pods_ += limit_end_of(pod) != kNever ? 1 : 0;
      application.terminating += pod.spec->deleting && !pod.overdue && !pod.is_placeholder() ? 1 : 0;
      recounts_[pod.application->queue].running_priorities.add(pod.spec->priority);
      return;
    }
    application.priorities.add(pod.spec->priority);
    if (pod.run_limit != kNoLimit) ++application.pending_limits[pod.run_limit];
    recounts_[pod.application->queue].priorities.add(pod.spec->priority);
  }

  void check_application(const Application& application) {
    const Recount& recount = recounts_[&application];
    same(application.id, "usage", application.used, recount.used);
    same(application.id, "demand", application.pending, recount.pending);
    same(application.id, "pods", application.pods.size(), recount.pods);
    expect(application.priorities == recount.priorities, application.id, "has the wrong priorities");
    expect(application.pending_limits == recount.pending_limits, application.id, "has the wrong limits");
    expect(application.queue->applications.contains(application), application.id, "is missing from its queue");
    same(application.id, "nominees", application.nominees, recount.nominees);
    same(application.id, "holds", application.holds, recount.holds);
    same(application.id, "pods that never end", *application.never_ending, recount.never_ending);
    same(application.id, "terminating pods", application.terminating, recount.terminating);
    const bool ending =
        application.state == ApplicationState::Completing || application.state == ApplicationState::Failing;
    const bool has_room = !recount.used.empty() || recount.nominees != 0;
    expect(ending != application.has_real_pods(), application.id, "is ending with real pods, or goes on without any");
    expect(application.has_slot == (application.keeps_slot_without_room() || (has_room && !ending)), application.id,
           "wrongly holds a slot, or none");
    const auto is_at_home = [&](const Pod* pod) { return pod->spec->namespace_name == application.namespace_name(); };
    expect(std::ranges::all_of(application.pods, is_at_home), application.id, "has a pod of another namespace");
    if (application.gang) check_gang(application);
    if (application.pod_group) check_pod_group(application);

    for (const Queue& queue : PathToRoot(*application.queue)) add(recounts_[&queue], recount, application.has_slot);
    for (const Account* account : application.accounts) add(recounts_[account], recount, application.has_slot);
  }

  void check_gang(const Application& application) {
    const Gang& gang = *application.gang;
    Gang counted;
    for (Pod* pod : application.pods) {
      if (!pod->is_placeholder()) continue;
      ++counted.placeholders;
      ++recounts_[pod->group].pods;
      if (pod->node != nullptr) counted.used += *pod->size;
      if (pod->is_leaving()) continue;
      ++recounts_[pod->group].running;
      counted.unconfirmed += pod->is_assumed() ? 1 : 0;
      expect((pod->node != nullptr ? pod->group->placed : pod->group->waiting).contains(pod), pod->spec->name,
             "is missing from its task group");
    }
    same(application.id, "placeholders", gang.placeholders, counted.placeholders);
    same(application.id, "unconfirmed placeholders", gang.unconfirmed, counted.unconfirmed);
    same(application.id, "room in placeholders", gang.used, counted.used);
    check_members(application);
    for (const TaskGroup& group : gang.groups) {
      same(group.spec->name, "outstanding placeholders", group.count - group.replaced - group.timed_out,
           recounts_[&group].pods);
      same(group.spec->name, "present placeholders", group.present(), recounts_[&group].running);
    }
  }

  void check_members(const Application& application) {
    absl::flat_hash_map<const TaskGroup*, std::int64_t> running;
    absl::flat_hash_map<const TaskGroup*, std::int64_t> waiting;
    for (const Pod* pod : application.pods) {
      if (!pod->is_placeholder() && !pod->is_leaving()) ++(pod->node != nullptr ? running : waiting)[pod->group];
    }
    for (const TaskGroup& group : application.gang->groups) {
      same(group.spec->name, "running members", group.members_running, running[&group]);
      same(group.spec->name, "waiting members", group.members_waiting, waiting[&group]);
    }
  }

  void check_pod_group(const Application& application) {
    const PodGroup& kept = *application.pod_group;
    PodGroup counted;
    for (Pod* pod : application.pods) counted.add_member(*pod);
    const auto totals = [](const PodGroup& g) {
      return std::tie(g.waiting, g.waiting_minimum, g.unsupported, g.backing_off, g.placed, g.unconfirmed,
                      g.placed_size, g.placed_by_role, g.total_counts);
    };
    expect(totals(kept) == totals(counted), application.id, "has the wrong totals of its members");
  }

  void check_quota_usage(std::string_view title, const QuotaUsage& quota, const Recount& recount) {
    same(title, "usage", quota.used, recount.used);
    same(title, "nominated room", quota.nominated, recount.nominated);
    same(title, "pods that never end", quota.never_ending, recount.never_ending);
    same(title, "leaving pods", quota.leaving, recount.leaving);
    same(title, "borrowed room", quota.borrowed, recount.borrowed);
    expect(&quota == &state_.queues().root() || quota.limit_ends == recount.limit_ends, title, "has the wrong limits");
    same(title, "holds", quota.holds.size(), holds_by_quota_[&quota]);
    same(title, "running applications", quota.running, recount.running);
  }

  static void add(Recount& sum, const Recount& application, bool running) {
    sum.used += application.used;
    sum.pending += application.pending;
    sum.nominated += application.nominated;
    sum.never_ending += application.never_ending;
    sum.leaving += application.leaving;
    sum.borrowed += application.borrowed;
    for (const auto& [end, size] : application.limit_ends) sum.limit_ends[end] += size;
    sum.running += running ? 1 : 0;
    ++sum.applications;
  }

  void check_queue(const Queue& queue) {
    Recount& recount = recounts_[&queue];
    for (const auto& [path, child] : queue.children) {
      check_queue(*child);
      if (child->priority) recount.priorities.add(*child->priority);
    }
    check_quota_usage(queue.path, queue, recount);

    same(queue.path, "demand", queue.pending, recount.pending);
    same(queue.path, "held nodes", queue.held_nodes, recount.held_nodes);
    expect(queue.priorities == recount.priorities && queue.running_priorities == recount.running_priorities, queue.path,
           "has the wrong priorities");
    const auto is_listed_rightly = [&](const auto& entry) {
      return queue.children_in_use.contains(*entry.second) != entry.second->used.empty();
    };
    expect(std::ranges::all_of(queue.children, is_listed_rightly), queue.path, "lists the wrong children as in use");
    expect(queue.priority.has_value() != recount.pending.empty(), queue.path, "shows a priority without demand");
    const bool wanted = queue.parent == nullptr || (queue.config && !queue.draining) || !queue.children.empty();
    expect(wanted || recount.applications != 0, queue.path, "should have been removed");
    for (const auto& [key, account] : queue.accounts) {
      const std::string title = account.name + " in " + queue.path;
      check_quota_usage(title, account, recounts_[&account]);
      same(title, "applications", account.applications, recounts_[&account].applications);
    }
  }

  void check_nodes() {
    Resources capacity;
    for (const Node* node : state_.nodes().by_name()) {
      Recount& recount = recounts_[node];
      Resources free;
      free += node->capacity;
      free -= recount.used;
      free -= recount.pending;
      free -= recount.nominated;
      same(node->name, "nominated room", node->nominated, recount.nominated);
      same(node->name, "leaving", node->leaving, recount.leaving);
      same(node->name, "pods that never end", node->never_ending, recount.never_ending);
      same(node->name, "nominees", node->nominees.size(), recount.nominees);
      same(node->name, "holds", node->holds.size(), recount.on_node.size());
      for (const HoldOnNode& hold : node->holds) {
        const HoldOnNode& counted = recount.on_node[hold.nomination];
        same(node->name, "held room", hold.size, counted.size);
        same(node->name, "pods of a hold", hold.pods, counted.pods);
        same(node->name, "pods that hold it whole", hold.pods_needing_whole_node, counted.pods_needing_whole_node);
      }
      same(node->name, "best-effort pods", node->best_effort_pods, recount.best_effort);
      same(node->name, "allocated", node->allocated, recount.used);
      same(node->name, "occupied", node->occupied, recount.pending);
      same(node->name, "free", node->free, free);
      same(node->name, "pods", node->pods.size(), recount.pods);
      expect(node->known() || recount.pods + recount.nominees != 0, node->name, "should have been removed");
      capacity += node->capacity;
    }
    capacity -= state_.nodes().extra_shares();
    same("root", "capacity", state_.queues().root().max, capacity);
  }

  void expect(bool holds, std::string_view who, std::string_view fault) {
    if (!holds) faults_.push_back(fmt::format("{} {}", who, fault));
  }
  void same(std::string_view who, std::string_view what, const Resources& kept, const Resources& counted) {
    if (kept != counted) expect(false, who, fmt::format("records {} {}, not {}", what, spell(kept), spell(counted)));
  }
  void same(std::string_view who, std::string_view what, std::uint64_t kept, std::uint64_t counted) {
    if (kept != counted) expect(false, who, fmt::format("records {} {}, not {}", kept, what, counted));
  }

  State& state_;
  DeviceAuditor devices_{state_};
  std::map<const void*, Recount> recounts_;
  std::map<const QuotaUsage*, std::size_t> holds_by_quota_;
  std::size_t nominees_ = 0;
  std::size_t limited_pods_ = 0;
  std::size_t gpu_pods_ = 0;

  std::size_t nominated_pods_ = 0;
  std::set<const void*> classes_;
  std::set<const void*> sizes_;
  std::set<const void*> shapes_;
  std::set<const void*> rule_parts_;
  std::vector<std::string> faults_;
};

}  // namespace

std::vector<std::string> audit(State& state, const Backlog& backlog, NodeIndex& index, const InternTables& tables) {
  return Auditor(state).run(backlog, index, tables);
}

}  // namespace alicorn::engine
