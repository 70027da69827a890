#include "harness/laws/naive_scheduler.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

namespace alicorn::test {
namespace {

using Sum = std::map<std::string, Amount>;

void add_to(Sum& sum, const ResourceMap& amounts) {
  for (const auto& [name, amount] : amounts) sum[name] += amount;
}

Amount amount_in(const Sum& sum, const std::string& name) { return sum.contains(name) ? sum.at(name) : 0; }

bool stays_within(const ResourceMap& request, const Sum& used, const ResourceMap& limit) {
  return std::ranges::all_of(request, [&](const auto& entry) {
    const Amount* cap = find_value(limit, entry.first);
    return cap == nullptr || amount_in(used, entry.first) + entry.second <= *cap;
  });
}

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
      for (const auto& [name, amount] : *pod.spec->requests) resource_names_[name] = 0;
      if (pod.nomination && pod.nomination->kind == NominationKind::Reservation) reserved_.insert(pod.nomination->node);
    }
    count(0);
    std::vector<RowIndex> nodes(view.nodes.size());
    for (RowIndex i = 0; i < nodes.size(); ++i) nodes[i] = i;
    node_order_ = sorted_by(nodes, [&](RowIndex n) { return std::pair(node_score(n), view.nodes[n].spec->name); });
  }

  std::optional<Choice> choose(RowIndex queue) const {
    const QueueRow& row = view_.queues[queue];
    for (const RowIndex app : sorted_by(row.applications, [&](RowIndex a) { return application_key(a, row); })) {
      for (const RowIndex pod : sorted_by(view_.applications[app].pods, [&](RowIndex p) { return pod_key(p); })) {
        if (const auto node = node_for(view_.pods[pod], queue)) return Choice{.pod = pod, .node = *node};
      }
    }
    for (const RowIndex child : sorted_by(row.children, [&](RowIndex q) { return queue_key(q, row); })) {
      if (const auto choice = choose(child)) return choice;
    }
    return std::nullopt;
  }

 private:
  static constexpr std::int64_t kIdle = std::numeric_limits<std::int64_t>::min() / 2;
  struct Tally {
    Sum used;
    Sum claimed;
    Sum pending;
    std::int64_t priority = kIdle;
    std::vector<RowIndex> applications;
  };

  void count(RowIndex queue) {
    const QueueRow& row = view_.queues[queue];
    Tally& tally = queues_[queue];
    const auto include = [&](const Tally& part) {
      for (const auto& [name, amount] : part.used) tally.used[name] += amount;
      for (const auto& [name, amount] : part.pending) tally.pending[name] += amount;
      tally.priority = std::max(tally.priority, part.priority);
      tally.applications.insert(tally.applications.end(), part.applications.begin(), part.applications.end());
    };
    for (const RowIndex index : row.applications) {
      Tally& application = applications_[index];
      application.applications = {index};
      for (const RowIndex p : view_.applications[index].pods) {
        const PodRow& pod = view_.pods[p];
        add_to(pod.node ? application.used : application.pending, pod.spec->requests);
        if (pod.nomination && pod.nomination->kind == NominationKind::Preemption)
          add_to(application.claimed, pod.spec->requests);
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

  // Checks one limit against those applications below the queue that `counts` picks.
  bool limit_allows(const PodRow& pod, RowIndex queue, const ResourceMap& max, std::uint64_t max_applications,
                    const std::function<bool(const ApplicationRow&)>& counts) const {
    Sum used;
    std::uint64_t slots = 0;
    for (const RowIndex index : queues_[queue].applications) {
      if (!counts(view_.applications[index])) continue;
      for (const auto& [name, amount] : applications_[index].used) used[name] += amount;
      for (const auto& [name, amount] : applications_[index].claimed) used[name] += amount;
      slots += view_.applications[index].holds_slot && index != *pod.application ? 1 : 0;
    }
    const ApplicationRow& own = view_.applications[*pod.application];
    const bool starts = !own.holds_slot || own.started_past_limit;
    return stays_within(pod.spec->requests, used, max) &&
           !(starts && max_applications != 0 && slots >= max_applications);
  }

  bool quota_allows(const PodRow& pod, RowIndex queue) const {
    const QueueRow& row = view_.queues[queue];
    const ApplicationRow& own = view_.applications[*pod.application];
    const auto account_allows = [&](const std::vector<UsageRow>& accounts, const auto& holder_of) {
      const auto account = std::ranges::find(accounts, holder_of(own), &UsageRow::name);
      if (account == accounts.end()) return true;
      return limit_allows(pod, queue, account->max, account->max_applications,
                          [&](const ApplicationRow& other) { return holder_of(other) == holder_of(own); });
    };
    return limit_allows(pod, queue, row.parent ? row.quota.max : ResourceMap(), row.quota.max_applications,
                        [](const ApplicationRow&) { return true; }) &&
           account_allows(row.users, [](const ApplicationRow& a) { return a.user.name; }) &&
           account_allows(row.groups, [](const ApplicationRow& a) { return a.charged_group; });
  }

  // A placeholder is an ordinary pod once its gang holds some room, and a member once no placeholder is left for it.
  bool is_up_to_gang(const PodRow& pod) const {
    const std::optional<GangRow>& gang = view_.applications[*pod.application].gang;
    if (!gang) return false;
    const Membership& membership = pod.spec->membership;
    const bool holds_room = std::ranges::any_of(gang->groups, [&](const TaskGroupRow& group) {
      return group.placed != 0 && (membership.placeholder || group.name == membership.task_group);
    });
    if (membership.placeholder) return !holds_room;
    return holds_room || (gang->phase != GangPhase::Formed && gang->phase != GangPhase::Over);
  }

  // Among the pods that are there, without those that wait for their victims.
  bool meets_pod_affinity(const PodSpec& pod, const NodeSpec& node) const {
    const auto stands_in = [](const PodRow& row) {
      return row.node && row.nomination && row.nomination->kind == NominationKind::Preemption;
    };
    if (pod.peer_rules->affinity.empty() || std::ranges::none_of(view_.pods, stands_in)) return true;
    ClusterView present = view_;
    for (PodRow& other : present.pods) {
      if (stands_in(other)) other.node.reset();
    }
    PodSpec unspread = pod;
    unspread.peer_rules.edit().spread.clear();
    return naively_suits_peers(present, heard_, unspread, node);
  }

  std::optional<RowIndex> node_for(const PodRow& pod, RowIndex leaf) const {
    if (pod.node || pod.paused || !pod.spec->unsupported->empty()) return std::nullopt;
    if (pod.nomination || pod.deletion != DeletionReason::None || is_up_to_gang(pod)) return std::nullopt;
    for (std::optional queue = leaf; queue; queue = view_.queues[*queue].parent) {
      if (!quota_allows(pod, *queue)) return std::nullopt;
    }
    for (const RowIndex node : node_order_) {
      if (reserved_.contains(node) && !is_trusted_daemon(*pod.spec, view_)) continue;
      const NodeSpec& spec = *view_.nodes[node].spec;
      const auto is_listed = [&](const auto& entry) { return spec.capacity.contains(entry.first); };
      if (std::ranges::all_of(*pod.spec->requests, is_listed) &&
          stays_within(pod.spec->requests, nodes_[node], spec.capacity) && naively_passes_filter(*pod.spec, spec) &&
          naive_volumes(view_, heard_.storage, *pod.spec, spec) &&
          naively_suits_peers(view_, heard_, *pod.spec, spec) && meets_pod_affinity(*pod.spec, spec)) {
        return node;
      }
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
  std::set<RowIndex> reserved_;
};

// Other pods see a pod that waits for its victims as if it were there already, and no placeholder that it replaces.
void put_claimants_in_place(ClusterView& view) {
  for (std::size_t i = view.pods.size(); i-- > 0;) {
    const PodRow pod = view.pods[i];
    if (pod.deletion == DeletionReason::Replaced) {
      view.pods[i].spec = std::make_shared<const PodSpec>(PodSpec{.requests = pod.spec->requests});
    } else if (pod.nomination && pod.nomination->kind != NominationKind::Reservation) {
      PodSpec stand_in = *pod.spec;
      if (!pod.nomination->holds_room) stand_in.requests = {};
      view.nodes[pod.nomination->node].pods.push_back(static_cast<RowIndex>(view.pods.size()));
      view.pods.push_back({.spec = std::make_shared<const PodSpec>(std::move(stand_in)),
                           .node = pod.nomination->node,
                           .nomination = pod.nomination});
    }
  }
}

}  // namespace

std::string spell_decision(const ClusterView& view, const PodRow& pod) {
  std::string text = pod.spec->name + " " + view.nodes[*pod.node].spec->name;
  for (const auto& [claim, volume] : pod.awaited_volumes) text.append(" ").append(claim).append("=").append(volume);
  return text;
}

std::vector<std::string> naive_decisions(ClusterView view, const Heard& heard, std::size_t limit) {
  std::vector<std::string> decisions;
  put_claimants_in_place(view);
  while (view.synced && decisions.size() < limit) {
    const std::optional<Choice> choice = NaiveCycle(view, heard).choose(0);
    if (!choice) break;
    PodRow& pod = view.pods[choice->pod];
    pod.awaited_volumes = naive_volumes(view, heard.storage, *pod.spec, *view.nodes[choice->node].spec).value();
    pod.node = choice->node;
    view.nodes[choice->node].pods.push_back(choice->pod);
    view.applications[*pod.application].state = ApplicationState::Running;
    view.applications[*pod.application].holds_slot = true;
    view.applications[*pod.application].started_past_limit = false;
    decisions.push_back(spell_decision(view, pod));
  }
  return decisions;
}

}  // namespace alicorn::test
