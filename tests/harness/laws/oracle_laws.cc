#include "harness/laws/oracle_laws.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <string>
#include <utility>

#include "harness/laws/group_laws.h"
#include "harness/laws/oracle.h"
#include "harness/laws/time_laws.h"
#include "harness/laws/violation.h"

namespace alicorn::test {
namespace {

constexpr std::size_t kMostNodesForOracle = 5;

// The oracle judges each member's volumes alone, and an unbound claim is provisioned for only one node.
bool members_share_a_claim(const std::vector<RowIndex>& pods, const ClusterView& view) {
  std::set<std::string> claims;
  for (const RowIndex pod : pods) {
    for (const ClaimUse& claim : view.pods[pod].spec->volumes->claims) {
      if (!claims.insert(claim.key).second) return true;
    }
  }
  return false;
}

constexpr std::size_t kMostPodsForOracle = 6;
// A search that had to try many orders may be repeated only after a pause.
constexpr Duration kLongestSearchPause = std::chrono::seconds(15);

// Empty unless the gang is complete, and waits for nothing but room and quota.
std::vector<RowIndex> unplaced_placeholders(const ClusterView& view, const ApplicationRow& application) {
  if (!application.gang || application.gang->phase != GangPhase::Forming) return {};
  std::vector<RowIndex> unplaced;
  std::int64_t lacking = 0;
  for (const TaskGroupRow& group : application.gang->groups) lacking += group.members - group.placed;
  for (const RowIndex row : application.pods) {
    const PodRow& pod = view.pods[row];
    if (!pod.spec->membership->placeholder || pod.node || pod.deletion != DeletionReason::None) continue;
    if (pod.backing_off || is_nominated_for(NominationKind::Preemption, pod) || !pod.spec->unsupported->empty())
      return {};
    unplaced.push_back(row);
  }
  return std::ssize(unplaced) == lacking ? unplaced : std::vector<RowIndex>();
}

// Empty unless the minimum waits for nothing but room and quota of its own size.
std::vector<RowIndex> waiting_minimum(const ClusterView& view, const ApplicationRow& application) {
  const PodGroupRow& group = *application.pod_group;
  std::vector<RowIndex> members;
  for (const RowIndex row : application.pods) {
    if (is_nominated_for(NominationKind::Preemption, view.pods[row])) return {};
    if (view.pods[row].in_minimum) members.push_back(row);
  }
  return group.min_resources.empty() ? members : std::vector<RowIndex>();
}

bool gang_could_start(ClusterView view, const Heard& heard, RowIndex application, const std::vector<RowIndex>& pods) {
  put_nominees_in_place(view);
  const HoldTest all_but_own = [&](const PodSpec&, const PodRow* row) {
    return row == nullptr || row->application != application;
  };
  std::vector<const PodRow*> rows;
  rows.reserve(pods.size());
  for (const RowIndex pod : pods) rows.push_back(&view.pods[pod]);
  return naively_fits_limits(view, application, size_of(rows), all_but_own) &&
         all_can_start(view, heard, pods, all_but_own);
}

// It knows only the plain case of topology: a new group whose members all require the same level.
bool could_start_in_a_domain(const ClusterView& view, const Heard& heard, RowIndex index,
                             const std::vector<RowIndex>& pods) {
  const ApplicationRow& application = view.applications[index];
  const Membership& first = view.pods[pods.front()].spec->membership;
  if (!heard.asks_for_topology.contains(first.application_id)) return gang_could_start(view, heard, index, pods);
  const std::string& level = first.topology->required.label;
  const auto asks_the_same = [&](RowIndex pod) { return view.pods[pod].spec->membership->topology == first.topology; };
  if (!application.pod_group || application.pod_group->placed != 0 || level.empty() ||
      !first.topology->slices.empty() || !std::ranges::all_of(pods, asks_the_same) ||
      !view.configuration->settings.topology_levels.empty()) {
    return false;
  }
  return std::ranges::any_of(view.nodes, [&](const NodeRow& node) {
    const std::string* domain = find_value(node.spec->labels, level);
    if (domain == nullptr) return false;
    ClusterView confined = view;
    for (const RowIndex pod : pods) {
      auto spec = std::make_shared<PodSpec>(*view.pods[pod].spec);
      if (spec->node_filter.edit().selector.try_emplace(level, *domain).first->second != *domain) return false;
      confined.pods[pod].spec = spec;
    }
    return gang_could_start(std::move(confined), heard, index, pods);
  });
}

RowIndex row_of(const PodSpec& pod, const ClusterView& view) {
  const auto found = std::ranges::find(view.pods, pod.uid, [](const PodRow& row) { return row.spec->uid; });
  return static_cast<RowIndex>(found - view.pods.begin());
}

void expect_valid_placements(const ClusterView& before, const std::vector<const PodRow*>& placed, const Heard& heard) {
  ClusterView view = before;
  std::vector<RowIndex> pods;
  std::vector<RowIndex> nodes;
  for (const PodRow* pod : placed) {
    pods.push_back(row_of(*pod->spec, view));
    nodes.push_back(*pod->node);
    if (is_nominated_for(NominationKind::Preemption, view.pods[pods.back()])) return;  // It need not count later ones.
  }
  put_nominees_in_place(view);
  require(all_can_start(
              std::move(view), heard, pods, [](const PodSpec&, const PodRow*) { return false; }, nodes),
          "the rules allow a gang's placements in no order", placed.front()->spec->name);
}

bool is_in_gang(const PodRow& pod, const ClusterView& view) {
  return pod.took_over || pod.spec->membership->pod_group ||
         (view.applications[*pod.application].gang && !pod.spec->membership->task_group.empty());
}

// Which other pods the preemptor may take is plain only where its victims' queue has no guarantee at all.
std::vector<RowIndex> cheaper_candidates(const ClusterView& view, const Heard& heard, const PodRow& victim,
                                         RowIndex node) {
  const ApplicationRow& application = view.applications[*victim.application];
  const auto has_guarantee = [](const QueueRow* queue) { return !queue->quota.guaranteed.empty(); };
  if (std::ranges::any_of(path_of(view, application), has_guarantee)) return {};
  const bool is_member = victim.spec->membership->placeholder || victim.took_over;
  std::vector<RowIndex> candidates;
  for (const RowIndex row : view.nodes[node].pods) {
    const PodRow& pod = view.pods[row];
    const PodSpec& spec = *pod.spec;
    if (!pod.application || view.applications[*pod.application].queue != application.queue) continue;
    const bool may_be_protected = spec.labels.size() != 0 || spec.allows_preemption || !spec.priority_class->empty() ||
                                  heard.once_victims.contains(spec.uid) || is_trusted_daemon(spec, view);
    const bool is_cheaper = is_member ? spec.priority <= victim.spec->priority : spec.priority < victim.spec->priority;
    if (is_cheaper && !may_be_protected && !is_in_gang(pod, view) && !spec.deleting &&
        pod.deletion == DeletionReason::None) {
      candidates.push_back(row);
    }
  }
  return candidates;
}

// For a pod that asks for CPU alone. With more, what is short differs by node, and so does its right to preempt.
void expect_cheapest_victims(const ClusterView& before, const PodRow& pod, const Heard& heard) {
  if (pod.spec->requests->size() != 2 || !pod.spec->node_filter->required_node.empty()) return;
  if (heard.asks_for_topology.contains(pod.spec->membership->application_id) || has_kept_room(before)) return;
  if (pod.in_minimum && !before.applications[*pod.application].pod_group->min_resources.empty()) return;
  ClusterView view = before;
  const RowIndex own = row_of(*pod.spec, view);
  if (view.pods[own].nomination && !is_nominated_for(NominationKind::Hold, view.pods[own])) return;
  const HoldTest all = [](const PodSpec&, const PodRow*) { return true; };
  const std::vector<const QueueRow*> path = path_of(view, view.applications[*pod.application]);
  if (path.front()->quota.guaranteed.empty() || !naively_fits_limits(view, *pod.application, pod.spec->requests, all))
    return;
  put_nominees_in_place(view);
  if (std::ranges::any_of(view.pods, [](const PodRow& other) { return other.node && is_leaving(other); })) return;

  for (const PodSpecPtr& victim : pod.nomination->victims) {
    const PodRow& row = view.pods[row_of(*victim, before)];
    const QueueRow& queue = *path_of(view, view.applications[*row.application]).front();
    if (is_late(row, view) || &queue == path.front() || queue.properties.min_runtime > Duration::zero()) continue;
    for (RowIndex node = 0; node < view.nodes.size(); ++node) {
      const std::vector<RowIndex> candidates = cheaper_candidates(view, heard, row, node);
      const bool is_nominated = !view.nodes[node].nominees.empty() || !view.nodes[node].foreign_nominees.empty();
      if (is_nominated || candidates.empty() || candidates.size() > kMostPodsForOracle) continue;
      require(needed_victims(view, heard, *pod.spec, node, candidates).empty(), "cheaper victims would have done",
              victim->name);
    }
  }
}

}  // namespace

void OracleLaws::expect_gangs_that_fit_started(const ClusterView& after, const Heard& heard) {
  std::map<std::string, Instant> earlier = std::exchange(could_start_since_, {});
  if (after.nodes.size() > kMostNodesForOracle || has_kept_room(after)) return;
  for (RowIndex index = 0; index < after.applications.size(); ++index) {
    const std::string& id = after.applications[index].id;
    const ApplicationRow& application = after.applications[index];
    const std::vector<RowIndex> pods =
        application.pod_group ? waiting_minimum(after, application) : unplaced_placeholders(after, application);
    if (members_share_a_claim(pods, after) || (!pods.empty() && is_paused(after.pods[pods.front()], after))) continue;
    if (std::ranges::any_of(pods, [&](RowIndex pod) { return heard.involves_devices(*after.pods[pod].spec); }))
      continue;
    if (pods.empty() || pods.size() > kMostPodsForOracle || !could_start_in_a_domain(after, heard, index, pods))
      continue;
    const bool order_matters = std::ranges::any_of(pods, [&](RowIndex pod) {
      const PeerRulesSpec& rules = after.pods[pod].spec->peer_rules;
      return !rules.affinity.empty() || !rules.spread.empty();
    });
    const Instant since = could_start_since_[id] = earlier.try_emplace(id, after.now).first->second;
    require(order_matters && after.now <= since + kLongestSearchPause, "a gang that fits waits", id);
  }
}

void OracleLaws::expect_best_decision(const ClusterView& before, const ClusterView& after,
                                      const std::vector<Record>& records, const Heard& heard) {
  if (after.nodes.size() > kMostNodesForOracle) return;
  std::vector<const PodRow*> changed;
  for (const PodRow& pod : after.pods) {
    const RowIndex row = row_of(*pod.spec, before);
    if (row == before.pods.size()) return;
    const PodRow& was = before.pods[row];
    const auto serial_of = [](const PodRow& p) { return p.nomination ? p.nomination->serial : 0; };
    if (pod.node != was.node || serial_of(pod) != serial_of(was)) changed.push_back(&pod);
  }
  const auto is_of_changed = [&](const Record& record) {
    return record.type != RecordType::Node ||
           std::ranges::any_of(changed, [&](const PodRow* pod) { return record.reference == pod->spec->uid; });
  };
  if (changed.empty() || changed.size() > kMostPodsForOracle || !std::ranges::all_of(records, is_of_changed)) return;

  const PodRow& first = *changed.front();
  const auto is_placed_with_first = [&](const PodRow* pod) {
    return pod->node && pod->application == first.application && pod->spec->membership->placeholder;
  };
  // A gang may turn to pods that are leaving, and start within the same pass. It then need not count other such units.
  const bool was_nominated = std::ranges::any_of(records, [](const Record& record) {
    return record.detail == RecordDetail::NodeReservation && record.change == RecordChange::Add;
  });
  if (!was_nominated && std::ranges::all_of(changed, is_placed_with_first))
    expect_valid_placements(before, changed, heard);
  if (changed.size() == 1 && is_nominated_for(NominationKind::Preemption, first))
    expect_cheapest_victims(before, first, heard);
}

}  // namespace alicorn::test
