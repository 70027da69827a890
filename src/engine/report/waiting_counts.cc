#include "engine/report/waiting_counts.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/planning/limits.h"
#include "engine/queueing/unit.h"
#include "engine/report/unadmitted.h"

namespace alicorn::engine {
namespace {

// As in explanations, a limit that has filled since a class was refused comes before the remembered cause.
class CurrentCauses {
 public:
  Cause of(const PodSet& pod_set) {
    const std::optional<Wait>& wait = pod_set.state().wait;
    if (!wait) return Cause::Order;
    if (lack_of(wait->refusal) == Lack::Other) return cause_of(wait->refusal);
    const auto [known, is_new] = by_class_.try_emplace(&waiting_as_one(pod_set));
    if (is_new) known->second = cause_of(limit_to_report(Unit(pod_set.first_pod())).value_or(wait->refusal));
    return known->second;
  }

 private:
  absl::flat_hash_map<const ClassState*, Cause> by_class_;
};

// One application's.
class WaitingCount {
 public:
  explicit WaitingCount(CurrentCauses& causes) : causes_(causes) {}

  void add_admitted(const Application& application, const Backlog& backlog) {
    demand = application.pending;
    if (application.gang) {
      for (const TaskGroup& group : application.gang->groups) placeholders_[group.spec->name] = group.waiting.size();
    }
    std::size_t in_backlog = 0;
    for (const PodSet& pod_set : backlog.pod_sets_of(application)) {
      in_backlog += pod_set.pods.size();
      add(pod_set.first_pod(), pod_set.pods.size(), causes_.of(pod_set));
    }
    // The backlog lacks the pods that back off, and those that are being deleted.
    if (in_backlog == pods_in(application.pending)) return;
    for (const Pod* pod : application.pods) {
      if (pod->node != nullptr || pod->wants_node()) continue;
      pod->is_leaving() ? demand.add_multiple(*pod->size, -1) : add(*pod, 1, Cause::Bind);
    }
  }

  void add_unadmitted(std::span<const Pod* const> unadmitted) {
    for (const Pod* pod : unadmitted) add(*pod, 1, cause_of_unadmitted(*pod));
  }

  std::size_t pods() const {
    std::size_t sum = 0;
    for (const auto& [cause, count] : by_cause) sum += count;
    return sum;
  }

  Resources demand;
  absl::InlinedVector<std::pair<Cause, std::size_t>, 2> by_cause;  // A cause may come more than once.

 private:
  static std::size_t pods_in(const Resources& resources) {
    const auto* pods = std::ranges::find_if(resources, [](const auto& entry) { return *entry.name == kPods; });
    return pods == resources.end() ? 0 : static_cast<std::size_t>(pods->amount);
  }

  // A member counts as its placeholder does, whose cause is the one that holds the gang back.
  void add(const Pod& pod, std::size_t count, Cause cause) {
    const auto group =
        pod.is_placeholder() ? placeholders_.end() : placeholders_.find(pod.spec->membership->task_group);
    if (group != placeholders_.end()) {
      const std::size_t doubles = std::min(count, group->second);
      group->second -= doubles;
      count -= doubles;
      if (pod.application != nullptr) demand.add_multiple(*pod.size, -static_cast<int>(doubles));
    }
    if (count != 0) by_cause.emplace_back(cause, count);
  }

  CurrentCauses& causes_;
  // By task group: those that wait, less the members that they have been matched with.
  absl::flat_hash_map<std::string_view, std::size_t> placeholders_;
};

ApplicationRow unadmitted_row(const UnadmittedPods& waiting) {
  const PodSpec& first = *waiting.pods.front()->spec;
  ApplicationRow row = {.namespace_name = first.namespace_name,
                        .queue = waiting.queue,
                        .user = first.membership->user,
                        .history = {{.at = first.created, .state = ApplicationState::New}},
                        .created = first.created,
                        .submitted = first.created,
                        .first_pod = first.name};
  if (waiting.rejection != nullptr) row = *waiting.rejection;
  row.id = waiting.id;
  return row;
}

class WaitingCounter {
 public:
  WaitingCounter(State& state, ViewScope scope, ClusterView& view) : state_(state), scope_(scope), view_(view) {
    for (RowIndex i = 0; i < view.queues.size(); ++i) queue_rows_[view.queues[i].path] = i;
    demands_.resize(view.queues.size());
  }

  void add_live(const Application& application, std::span<const Pod* const> unadmitted, const Backlog& backlog) {
    WaitingCount count(causes_);
    count.add_admitted(application, backlog);
    count.add_unadmitted(unadmitted);
    add_to_queue(count, unadmitted, *application.queue);
    if (scope_ != ViewScope::Full) return;
    fill_in(*std::ranges::lower_bound(view_.applications, application.id, std::less(), &ApplicationRow::id), count,
            unadmitted);
  }

  void add_unadmitted(const UnadmittedPods& waiting) {
    WaitingCount count(causes_);
    count.add_unadmitted(waiting.pods);
    add_to_queue(count, waiting.pods,
                 waiting.queue.empty() ? state_.queues().root() : state_.queues().nearest(waiting.queue));
    if (scope_ == ViewScope::Full) fill_in(view_.unadmitted.emplace_back(unadmitted_row(waiting)), count, waiting.pods);
  }

  void sum_subtrees() {
    for (std::size_t i = view_.queues.size(); i-- > 0;) {
      QueueRow& row = view_.queues[i];
      row.demand = demands_[i].to_map();
      if (!row.parent) continue;
      demands_[*row.parent] += demands_[i];
      view_.queues[*row.parent].waiting_pods += row.waiting_pods;
    }
  }

 private:
  void add_to_queue(const WaitingCount& count, std::span<const Pod* const> unadmitted, const Queue& queue) {
    const RowIndex index = queue_rows_.at(queue.path);
    // A gated pod waits for its controller, and no alert on the scheduler should fire for it.
    const auto oldest = std::ranges::find_if(unadmitted, [](const Pod* pod) { return pod->spec->gates->empty(); });
    std::optional<Instant>& since = view_.queues[index].oldest_waiting;
    if (oldest != unadmitted.end()) since = std::min(since.value_or(kNever), (*oldest)->spec->created);
    demands_[index] += count.demand;
    view_.queues[index].waiting_pods += count.pods();
    for (const auto& [cause, pods] : count.by_cause) view_.queues[index].waiting_by_cause[cause] += pods;
  }

  void fill_in(ApplicationRow& row, const WaitingCount& count, std::span<const Pod* const> unadmitted) {
    row.demand = count.demand.to_map();
    row.waiting_pods = count.pods();
    row.waiting_by_cause.clear();
    for (const auto& [cause, pods] : count.by_cause) row.waiting_by_cause[cause] += pods;
    if (row.waiting_pods != 0) row.ending.reset();
    for (const Pod* pod : unadmitted)
      row.unadmitted.push_back(
          {.spec = pod->spec, .cause = cause_of_unadmitted(*pod), .why = why_unadmitted(*pod, state_)});
  }

  State& state_;
  ViewScope scope_;
  ClusterView& view_;
  absl::flat_hash_map<std::string_view, RowIndex> queue_rows_;
  CurrentCauses causes_;
  std::vector<Resources> demands_;  // By row.
};

}  // namespace

std::size_t waiting_pods_of(const Application& application, std::span<const Pod* const> unadmitted,
                            const Backlog& backlog) {
  CurrentCauses causes;
  WaitingCount count(causes);
  count.add_admitted(application, backlog);
  count.add_unadmitted(unadmitted);
  return count.pods();
}

void add_waiting_counts(State& state, const Backlog& backlog, ViewScope scope, ClusterView& view) {
  WaitingCounter counter(state, scope, view);
  absl::flat_hash_map<const Application*, std::vector<Pod*>> unadmitted;
  for (UnadmittedPods& waiting : unadmitted_by_application(state)) {
    if (waiting.application == nullptr) {
      counter.add_unadmitted(waiting);
    } else {
      unadmitted[waiting.application] = std::move(waiting.pods);
    }
  }
  for (const Queue* queue : state.queues().all()) {
    for (const Application* application : queue->applications) {
      if (const auto found = unadmitted.find(application); found != unadmitted.end()) {
        counter.add_live(*application, found->second, backlog);
      } else if (!application->pending.empty()) {
        counter.add_live(*application, {}, backlog);
      }
    }
  }
  counter.sum_subtrees();
}

}  // namespace alicorn::engine
