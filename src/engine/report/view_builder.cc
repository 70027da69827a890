#include "engine/report/view_builder.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "engine/commit/status_writer.h"
#include "engine/planning/preemption/victim_order.h"
#include "engine/report/device_rows.h"
#include "engine/report/waiting_counts.h"
#include "engine/report/waits.h"
#include "engine/state/pod_times.h"

namespace alicorn::engine {
namespace {

template <typename Row>
RowIndex append(std::vector<Row>& rows, Row row) {
  rows.push_back(std::move(row));
  return static_cast<RowIndex>(rows.size() - 1);
}

ResourceMap headroom_of(const Queue& queue, ResourceMap headroom_above) {
  for (const auto& [resource, max] : queue.max) {
    const Amount own = saturated(max - queue.used[resource]);
    const Amount* above = find_value(headroom_above, *resource);
    const Amount least = above == nullptr ? own : std::min(own, *above);
    headroom_above[*resource] = least;
  }
  return headroom_above;
}

std::vector<Node*> known_nodes(State& state) {
  std::vector<Node*> nodes = state.nodes().by_name();
  std::erase_if(nodes, [](const Node* node) { return !node->known(); });
  return nodes;
}

void add_oldest_waiting(const Application& application, const Backlog& backlog, QueueRow& row) {
  for (const PodSet& pod_set : backlog.pod_sets_of(application)) {
    row.oldest_waiting = std::min(row.oldest_waiting.value_or(kNever), pod_set.first_pod().spec->created);
  }
}

NodeRow row_without_devices(const Node& node) {
  Resources free = node.free;
  free += node.nominated;
  return {.spec = node.spec,
          .allocated = node.allocated.to_map(),
          .occupied = node.occupied.to_map(),
          .free = free.to_map()};
}

// Readers see devices among a node's capacity and a pod's requests, so that the sums agree. A device that can be shared
// counts once, until its node has more shares in use than devices. Returns how many more.
ResourceMap show_devices(const Node& node, NodeRow& row) {
  ResourceMap beyond_devices;
  auto spec = std::make_shared<NodeSpec>(*node.spec);
  spec->capacity = node.capacity.to_map();
  for (const auto& [resource, extra] : node.devices->extra_shares) {
    const Amount unused = std::clamp<Amount>(row.free[resource], 0, extra);
    spec->capacity[resource] -= unused;
    row.free[resource] -= unused;
    if (row.free[resource] == 0) row.free.erase(resource);
    beyond_devices[resource] = extra - unused;
  }
  row.spec = std::move(spec);
  return beyond_devices;
}

PodSpecPtr with_devices(const Pod& pod) {
  if (!pod.constraints.devices) return pod.spec;
  auto copy = std::make_shared<PodSpec>(*pod.spec);
  copy->requests = pod.size->to_map();
  return copy;
}

struct AccountInTheWay {
  const Account* account;
  std::string resource;  // Or "applications".
};

std::optional<AccountInTheWay> account_in_the_way(const Refusal& refusal) {
  if (const auto* full = std::get_if<AccountFull>(&refusal))
    return AccountInTheWay{full->quota, limit_of(*full).resource};
  if (const auto* full = std::get_if<AccountOutOfSlots>(&refusal))
    return AccountInTheWay{full->quota, limit_of(*full).resource};
  return std::nullopt;
}

class ViewBuilder {
 public:
  ViewBuilder(State& state, Planner& planner, const VolumeWaits& volumes, ClusterView& view)
      : state_(state), planner_(planner), volumes_(volumes), view_(view) {}

  void add_queues() {
    for (const Queue* queue : state_.queues().all()) {
      QueueRow row{.path = queue->path,
                   .is_leaf = queue->is_leaf,
                   .is_managed = queue->config != nullptr,
                   .draining = queue->draining,
                   .quota = {queue->max.to_map(), queue->guaranteed.to_map(), queue->max_applications},
                   .properties = queue->properties,
                   .child_template = queue->is_leaf ? nullptr : child_template_of(*queue),
                   .used = queue->used.to_map(),
                   .pending = queue->pending.to_map(),
                   .priority = queue->priority.value_or(kNoPriority),
                   .running_applications = queue->running};
      if (queue->parent != nullptr) row.parent = queue_rows_[queue->parent];
      if (row.parent && queue->parent->properties.half_life > Duration::zero())
        row.decayed_share = decayed_share_of(*queue);
      row.headroom = headroom_of(*queue, row.parent ? view_.queues[*row.parent].headroom : ResourceMap());
      if (row.parent) view_.queues[*row.parent].children.push_back(static_cast<RowIndex>(view_.queues.size()));
      queue_rows_[queue] = append(view_.queues, std::move(row));
    }
    for (const Pod* victim : state_.nominations().preempted()) add_preempting(*victim);
  }

  // One walk, since there may be a hundred thousand applications.
  void count_applications(const Backlog& backlog, ViewScope scope) {
    view_.applications_by_state = state_.applications().archived_by_state();
    for (const auto& [queue, index] : queue_rows_) {
      QueueRow& row = view_.queues[index];
      for (const Application* application : queue->applications) {
        ++view_.applications_by_state[application->state];
        if (application->state != ApplicationState::Running && application->has_slot) add_starting(*application);
        if (scope == ViewScope::Queues) continue;
        ++row.applications_by_state[application->state];
        if (application->pod_group) ++row.pod_groups_by_phase[application->pod_group->phase()];
        if (!application->pending.empty()) add_oldest_waiting(*application, backlog, row);
      }
    }
    for (QueueRow& row : view_.queues) std::ranges::sort(row.starting_applications);
  }

  void add_summary() {
    view_.counters = state_.journal().counters();
    view_.meters = state_.meter().rows(state_.now());
    for (const auto& [queue, index] : queue_rows_) view_.queues[index].counters = queue->counters;
    Resources occupied;
    state_.nodes().for_each_known([&](const Node& node) {
      count_node(node);
      occupied += node.occupied;
    });
    view_.occupied = occupied.to_map();
  }

  void add_nodes() {
    nodes_ = known_nodes(state_);
    view_.nodes.reserve(nodes_.size());
    for (const Node* node : nodes_) {
      if (index_of(node->id) >= node_rows_.size()) node_rows_.resize(index_of(node->id) + 1);
      node_rows_[index_of(node->id)] = append(view_.nodes, row_without_devices(*node));
      if (node->has_devices()) show_devices(*node, view_.nodes.back());
    }
  }

  void add_details(NodeIndex& index) {
    view_.pods.reserve(state_.pods().size());
    for (const Node* node : nodes_) {
      view_.nodes[node_rows_[index_of(node->id)]].devices = device_rows_of(*node, state_);
      for (const Pod* pod : node->pods) {
        if (pod->application == nullptr) add_pod(*pod, {});
      }
      for (const Pod* pod : node->nominees) {
        if (!pod->spec->ours) view_.nodes[node_rows_[index_of(node->id)]].foreign_nominees.push_back(pod->spec);
      }
    }
    for (const Queue* queue : state_.queues().all()) add_accounts(*queue);
    WaitDescriber waits(index, nodes_.size());
    for (const Application* application : state_.applications().by_id()) add_application(*application, waits);
    count_held_pods();
    view_.finished = state_.applications().finished().rows();
    view_.rejected = state_.applications().rejected().rows();
  }

 private:
  void add_starting(const Application& application) {
    for (const Queue& queue : PathToRoot(*application.queue)) {
      QueueRow& row = view_.queues[queue_rows_[&queue]];
      row.starting_applications.push_back(application.id);
      --row.running_applications;
    }
  }

  void add_preempting(const Pod& victim) {
    if (victim.application == nullptr || victim.node == nullptr) return;
    for (const Queue& queue : PathToRoot(*victim.application->queue)) {
      add_to(view_.queues[queue_rows_[&queue]].preempting, victim.size->to_map());
    }
  }

  void count_node(const Node& node) {
    view_.cordoned_nodes += node.spec->cordoned ? 1 : 0;
    if (!node.has_devices()) {
      count_usage(node, node.capacity);
      return;
    }
    NodeRow row = row_without_devices(node);
    add_to(view_.queues.front().quota.max, show_devices(node, row));
    count_usage(node, state_.resources_of(row.spec->capacity));
  }

  void count_usage(const Node& node, const Resources& capacity) {
    for (const auto& [resource, amount] : capacity)
      view_.node_usage.add(*resource, saturated(node.allocated[resource]), saturated(amount));
  }

  void add_accounts(const Queue& queue) {
    QueueRow& row = view_.queues[queue_rows_[&queue]];
    for (const auto& [key, account] : queue.accounts) {
      account_rows_[&account] = append(account.holder == AccountKind::User ? row.users : row.groups,
                                       UsageRow{.name = account.name,
                                                .used = account.used.to_map(),
                                                .max = account.max.to_map(),
                                                .max_applications = account.max_applications});
    }
  }

  UsageRow& usage_of(const Account& account) {
    QueueRow& queue = view_.queues[queue_rows_[account.queue]];
    return (account.holder == AccountKind::User ? queue.users : queue.groups)[account_rows_[&account]];
  }

  void count_held_pods() {
    for (const PodRow& pod : view_.pods) {
      if (!pod.wait) continue;
      if (const auto& limit = accounts_in_the_way_[*pod.wait]) ++usage_of(*limit->account).held_pods[limit->resource];
    }
  }

  void add_application(const Application& application, WaitDescriber& waits) {
    const RowIndex index = append(view_.applications, row_of(application));
    view_.queues[queue_rows_[application.queue]].applications.push_back(index);
    for (const Account* account : application.accounts) {
      if (application.has_slot) usage_of(*account).running_applications.push_back(index);
    }

    std::vector<Pod*> pods = application.pods.copy();
    std::ranges::sort(pods, OldestFirst());
    for (const Pod* pod : pods) {
      view_.applications[index].pods.push_back(
          add_pod(*pod, {.application = index,
                         .wait = pod->pod_set == nullptr ? std::nullopt : wait_of(*pod->pod_set, waits),
                         .originator = is_originator(*pod),
                         .in_minimum = pod->in_minimum,
                         .asked_for_nodes = asks_for_nodes(*pod),
                         .backing_off = pod->phase == PodPhase::BackingOff}));
    }
  }

  RowIndex add_pod(const Pod& pod, PodRow row) {
    row.spec = with_devices(pod);
    row.placed_at = pod.placed_at;
    row.took_over = pod.took_over;
    if (pod.run_limit != kNoLimit) row.run_limit = pod.run_limit;
    if (pod.loan.due() != kNever) row.borrowed_until = pod.loan.due();
    row.deletion = pod.deletion;
    row.overdue = pod.overdue;
    if (pod.nomination != nullptr) row.nomination = nomination_of(pod);
    if (pod.nominated_node != nullptr)
      view_.nodes[*row.nomination->node].nominees.push_back(static_cast<RowIndex>(view_.pods.size()));
    if (pod.is_assumed()) row.awaited_volumes = volumes_.choices_of(pod);
    if (pod.node != nullptr) {
      row.node = node_rows_[index_of(pod.node->id)];
      row.backfilled = pod.loan.is_taken();
      row.expected_end = expected_end_of(pod, state_.run_times(), state_.now());
      row.claims = claim_rows_of(pod, state_);
      view_.nodes[*row.node].pods.push_back(static_cast<RowIndex>(view_.pods.size()));
    }
    return append(view_.pods, std::move(row));
  }

  NominationRow nomination_of(const Pod& pod) const {
    const Nomination& nomination = *pod.nomination;
    NominationRow row{.kind = nomination.kind,
                      .serial = nomination.serial,
                      .takes_room = nomination.takes_room,
                      .quotas = nomination.hold.quotas,
                      .has_topology = nomination.hold.has_topology,
                      .stalled = nomination.hold.stalled,
                      .planned_start = nomination.hold.plan.start};
    if (pod.nominated_node != nullptr) row.node = node_rows_[index_of(pod.nominated_node->id)];
    if (nomination.pods.front() != &pod) return row;
    for (const Pod* victim : nomination.victims) row.victims.push_back(victim->spec);
    return row;
  }

  std::optional<RowIndex> wait_of(const PodSet& pod_set, WaitDescriber& waits) {
    const auto [entry, is_new] = wait_rows_.try_emplace(&waiting_as_one(pod_set));
    if (!is_new) return entry->second;
    if (const std::optional<Wait> wait = planner_.current_wait(pod_set)) {
      entry->second = append(view_.waits, waits.row_of(pod_set, *wait));
      view_.waits.back().cause = cause_of(wait->refusal);
      accounts_in_the_way_.push_back(account_in_the_way(wait->refusal));
    }
    return entry->second;
  }

  State& state_;
  Planner& planner_;
  const VolumeWaits& volumes_;
  ClusterView& view_;
  absl::flat_hash_map<const Queue*, RowIndex> queue_rows_;
  absl::flat_hash_map<const Account*, RowIndex> account_rows_;
  absl::flat_hash_map<const ClassState*, std::optional<RowIndex>> wait_rows_;
  std::vector<std::optional<AccountInTheWay>> accounts_in_the_way_;  // One for each of the view's waits.
  std::vector<Node*> nodes_;
  std::vector<RowIndex> node_rows_;  // By NodeId.
};

}  // namespace

ClusterView build_view(State& state, const Backlog& backlog, Planner& planner, NodeIndex& index,
                       const VolumeWaits& volumes, ViewScope scope) {
  ClusterView view{.configuration = state.configuration()};
  if (!view.configuration) return view;

  ViewBuilder builder(state, planner, volumes, view);
  builder.add_queues();
  builder.count_applications(backlog, scope);
  if (scope >= ViewScope::Summary) builder.add_summary();
  if (scope >= ViewScope::Totals) builder.add_nodes();
  if (scope == ViewScope::Full) builder.add_details(index);
  if (scope >= ViewScope::Summary) add_waiting_counts(state, backlog, scope, view);
  view.node_count = state.nodes().known_count();
  if (const Amount* pods = find_value(view.queues.front().used, kPods)) view.allocation_count = *pods;
  return view;
}

}  // namespace alicorn::engine
