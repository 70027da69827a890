#include "harness/laws/naive_scheduler.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "harness/laws/naive_ranking.h"
#include "harness/laws/naive_room.h"

namespace alicorn::test {
namespace {

using Sum = std::map<std::string, Amount>;

void add_to(Sum& sum, const ResourceMap& amounts) {
  for (const auto& [name, amount] : amounts) sum[name] += amount;
}

Amount amount_in(const Sum& sum, const std::string& name) { return sum.contains(name) ? sum.at(name) : 0; }

template <typename Key>
std::vector<RowIndex> sorted_by(const std::vector<RowIndex>& rows, Key key) {
  std::map<decltype(key(0)), RowIndex> by_key;
  for (const RowIndex row : rows) by_key.emplace(key(row), row);
  std::vector<RowIndex> sorted;
  sorted.reserve(rows.size());
  for (const auto& entry : by_key) sorted.push_back(entry.second);
  return sorted;
}

struct Choice {
  RowIndex pod;
  RowIndex node;
};

// One decision, from scratch.
class NaiveCycle {
 public:
  NaiveCycle(const ClusterView& view, const Heard& heard)
      : view_(view),
        heard_(heard),
        nodes_(view.nodes.size()),
        applications_(view.applications.size()),
        queues_(view.queues.size()) {
    for (const PodRow& pod : view.pods) {
      if (pod.node) add_to(nodes_[*pod.node], pod.spec->requests);
      const bool is_best_effort = !pod.spec->requests->contains(kVcore) && !pod.spec->requests->contains(kMemory);
      if (pod.node && pod.spec->ours && !pod.nomination && is_best_effort) {
        add_to(nodes_[*pod.node], {{kMemory, 200 << 20}, {kVcore, 100}});
      }
      for (const auto& [name, amount] : *pod.spec->requests) resource_names_[name] = 0;
    }
    count(0);
    std::vector<RowIndex> nodes(view.nodes.size());
    for (RowIndex i = 0; i < nodes.size(); ++i) nodes[i] = i;
    node_order_ = sorted_by(nodes, [&](RowIndex n) { return std::pair(node_score(n), view.nodes[n].spec->name); });
  }

  // The pods of trusted DaemonSets go before all others. A tenant's go before its own on their node.
  std::optional<Choice> choose() const {
    if (const auto daemon = first_of([&](const PodRow& pod) { return is_trusted_daemon(*pod.spec, view_); }))
      return daemon;
    const std::optional<Choice> next = choose(0);
    if (!next || !view_.pods[next->pod].spec->node_filter->required_node.empty()) return next;
    const auto is_ahead = [&, &other = view_.pods[next->pod]](const PodRow& pod) {
      return pod.spec->node_filter->required_node == view_.nodes[next->node].spec->name &&
             pod.spec->namespace_name == other.spec->namespace_name &&
             view_.applications[*pod.application].queue == view_.applications[*other.application].queue;
    };
    return first_of(is_ahead).value_or(*next);
  }

 private:
  template <typename Test>
  std::optional<Choice> first_of(Test test) const {
    std::vector<RowIndex> pods;
    for (RowIndex pod = 0; pod < view_.pods.size(); ++pod) {
      if (view_.pods[pod].application && test(view_.pods[pod])) pods.push_back(pod);
    }
    for (const RowIndex pod : sorted_by(pods, [&](RowIndex p) { return pod_key(p); })) {
      if (const auto node = node_for(view_.pods[pod])) return Choice{.pod = pod, .node = *node};
    }
    return std::nullopt;
  }

  std::optional<Choice> choose(RowIndex queue) const {
    const QueueRow& row = view_.queues[queue];
    for (const RowIndex app : sorted_by(row.applications, [&](RowIndex a) { return application_key(a, row); })) {
      for (const RowIndex pod : sorted_by(view_.applications[app].pods, [&](RowIndex p) { return pod_key(p); })) {
        if (const auto node = node_for(view_.pods[pod])) return Choice{.pod = pod, .node = *node};
      }
    }
    for (const RowIndex child : sorted_by(row.children, [&](RowIndex q) { return queue_key(q, row); })) {
      if (const auto choice = choose(child)) return choice;
    }
    return std::nullopt;
  }

  static constexpr std::int64_t kIdle = std::numeric_limits<std::int64_t>::min() / 2;
  struct Tally {
    Sum used;
    Sum pending;
    std::int64_t priority = kIdle;
  };

  void count(RowIndex queue) {
    const QueueRow& row = view_.queues[queue];
    Tally& tally = queues_[queue];
    const auto include = [&](const Tally& part) {
      for (const auto& [name, amount] : part.used) tally.used[name] += amount;
      for (const auto& [name, amount] : part.pending) tally.pending[name] += amount;
      tally.priority = std::max(tally.priority, part.priority);
    };
    for (const RowIndex index : row.applications) {
      Tally& application = applications_[index];
      for (const RowIndex p : view_.applications[index].pods) {
        const PodRow& pod = view_.pods[p];
        add_to(pod.node ? application.used : application.pending, pod.spec->requests);
        if (!pod.node) application.priority = std::max<std::int64_t>(application.priority, pod.spec->priority);
      }
      include(application);
    }
    for (const RowIndex child : row.children) {
      count(child);
      include(queues_[child]);
    }
    if (tally.priority == kIdle) return;
    tally.priority = (row.properties.priority_fence ? 0 : tally.priority) + row.properties.priority_offset;
  }

  double node_score(RowIndex node) const {
    const NodeSortPolicy& policy = view_.configuration->queues->default_partition().node_sort;
    double sum = 0;
    double weights = 0;
    for (const auto& [name, weight] : policy.weights) {
      const Amount* capacity = find_value(view_.nodes[node].spec->capacity, name);
      if (capacity == nullptr || *capacity == 0) continue;
      const Amount free = *capacity - amount_in(nodes_[node], name);
      sum += weight * (1 - static_cast<double>(free) / static_cast<double>(*capacity));
      weights += weight;
    }
    const double use = weights == 0 ? 0 : sum / weights;
    const Amount gpus = amount_of(view_.nodes[node].spec->capacity, "gpu");
    if (policy.packs_gpus && gpus > 0)
      return 1000 + (2 * static_cast<double>(std::max<Amount>(gpus - amount_in(nodes_[node], "gpu"), 0))) +
             std::min(use, 1.0);
    return policy.type == NodeSort::Fair ? use : 1 - use;
  }

  double queue_share(RowIndex queue) const {
    double share = 0;
    for (const auto& [name, used] : queues_[queue].used) {
      const Amount* base = find_value(view_.queues[queue].quota.guaranteed, name);
      for (std::optional q = queue; q && base == nullptr; q = view_.queues[*q].parent) {
        base = find_value(view_.queues[*q].quota.max, name);
      }
      if (base == nullptr) continue;
      share = std::max(share, *base == 0 ? 1 : static_cast<double>(used) / static_cast<double>(*base));
    }
    return share;
  }

  std::tuple<double, double, std::vector<Amount>, std::string> queue_key(RowIndex queue, const QueueRow& parent) const {
    std::vector<Amount> most_pending;
    for (const auto& [name, zero] : resource_names_) most_pending.push_back(-amount_in(queues_[queue].pending, name));
    const auto urgency = static_cast<double>(-queues_[queue].priority);
    if (parent.properties.priority_first) return {urgency, queue_share(queue), most_pending, view_.queues[queue].path};
    return {queue_share(queue), urgency, most_pending, view_.queues[queue].path};
  }

  std::tuple<std::vector<double>, std::vector<double>, Instant, std::string, std::string, std::string> application_key(
      RowIndex index, const QueueRow& queue) const {
    const ApplicationRow& row = view_.applications[index];
    std::vector<double> by_policy = {std::chrono::duration<double>(row.submitted - view_.now).count()};
    if (queue.properties.application_sort == ApplicationSort::Fair) {
      by_policy.assign(resource_names_.size(), 0);
      std::ranges::transform(applications_[index].used, by_policy.begin(), [&](const auto& used) {
        const Amount* base = find_value(queue.quota.guaranteed, used.first);
        return static_cast<double>(used.second) / static_cast<double>(base == nullptr || *base == 0 ? 1 : *base);
      });
      std::ranges::sort(by_policy, std::greater());
    }
    const std::vector<double> urgency = {static_cast<double>(-applications_[index].priority)};
    // A gang that failed at once on a restart was never seen with its first pod, and has nothing to place.
    const std::string first_pod = heard_.first_pods.contains(row.id) ? heard_.first_pods.at(row.id) : "";
    if (queue.properties.priority_first)
      return {urgency, by_policy, row.submitted, row.namespace_name, first_pod, row.id};
    return {by_policy, urgency, row.submitted, row.namespace_name, first_pod, row.id};
  }

  std::tuple<std::int64_t, Instant, std::string, std::string> pod_key(RowIndex pod) const {
    const PodSpec& spec = *view_.pods[pod].spec;
    return {-spec.priority, spec.created, spec.namespace_name, spec.name};
  }

  // A member is an ordinary pod once its gang has formed and no placeholder is left for it, or its group runs.
  // The naive scheduler knows no topology.
  bool is_up_to_gang(const PodRow& pod) const {
    if (const std::optional<PodGroupRow>& group = view_.applications[*pod.application].pod_group) {
      return group->phase != PodGroupPhase::Running || heard_.asks_for_topology.contains(group->name) ||
             !pod.spec->node_filter->required_node.empty();
    }
    const std::optional<GangRow>& gang = view_.applications[*pod.application].gang;
    if (!gang) return false;
    const Membership& membership = pod.spec->membership;
    const bool has_placeholder = std::ranges::any_of(gang->groups, [&](const TaskGroupRow& group) {
      return group.placed != 0 && group.name == membership.task_group;
    });
    return membership.placeholder || has_placeholder || heard_.asks_for_topology.contains(membership.application_id) ||
           (gang->phase != GangPhase::Formed && gang->phase != GangPhase::Over);
  }

  // Room that is held is taken only if no other would do.
  std::optional<RowIndex> node_for(const PodRow& pod) const {
    if (pod.node || pod.backing_off || !pod.spec->unsupported->empty()) return std::nullopt;
    if (pod.nomination || pod.deletion != DeletionReason::None || is_up_to_gang(pod)) return std::nullopt;
    if (heard_.involves_devices(*pod.spec)) return std::nullopt;  // It has laws of its own.
    const ApplicationRow& application = view_.applications[*pod.application];
    const bool ignores_pause = is_trusted_daemon(*pod.spec, view_) && !application.gang;
    if (path_of(view_, application).front()->properties.paused && !ignores_pause) return std::nullopt;
    const HoldTest all = [](const PodSpec&, const PodRow*) { return true; };
    const HoldTest binding = holds_that_bind(pod, view_);
    if (!naively_fits_limits(view_, *pod.application, pod.spec->requests, binding)) return std::nullopt;
    for (const HoldTest* binds : {&all, &binding}) {
      std::vector<RowIndex> feasible;
      for (const RowIndex node : node_order_) {
        const bool is_held = !view_.nodes[node].nominees.empty() || !view_.nodes[node].foreign_nominees.empty();
        if ((binds == &all || is_held) && naively_fits_node(view_, heard_, *pod.spec, node, *binds))
          feasible.push_back(node);
      }
      if (feasible.empty()) continue;
      feasible = naively_preferred(view_, heard_, *pod.spec, feasible);
      const bool packs = view_.configuration->queues->default_partition().node_sort.packs_gpus;
      return packs ? naively_packed(view_, heard_, *pod.spec, feasible) : feasible.front();
    }
    return std::nullopt;
  }

  const ClusterView& view_;
  const Heard& heard_;
  Sum resource_names_;
  std::vector<Sum> nodes_;
  std::vector<Tally> applications_;
  std::vector<Tally> queues_;
  std::vector<RowIndex> node_order_;
};

}  // namespace

std::string spell_decision(const ClusterView& view, const PodRow& pod) {
  std::string text = pod.spec->name + " " + view.nodes[*pod.node].spec->name;
  for (const auto& [claim, volume, follows] : pod.awaited_volumes)
    text.append(" ").append(claim).append("=").append(volume);
  return text;
}

std::vector<std::string> naive_decisions(ClusterView view, const Heard& heard, std::size_t limit) {
  std::vector<std::string> decisions;
  put_nominees_in_place(view);
  while (view.synced && decisions.size() < limit) {
    const std::optional<Choice> choice = NaiveCycle(view, heard).choose();
    if (!choice) break;
    PodRow& pod = view.pods[choice->pod];
    pod.awaited_volumes = naive_volumes(view, heard.storage, *pod.spec, *view.nodes[choice->node].spec).value();
    pod.node = choice->node;
    view.nodes[choice->node].pods.push_back(choice->pod);
    view.applications[*pod.application].state = ApplicationState::Running;
    view.applications[*pod.application].has_slot = true;
    view.applications[*pod.application].started_past_limit = false;
    decisions.push_back(spell_decision(view, pod));
  }
  return decisions;
}

}  // namespace alicorn::test
