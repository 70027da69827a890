#include "engine/rechecks.h"

#include <algorithm>
#include <utility>

#include "engine/planning/holds/line.h"
#include "engine/queueing/unit_needs.h"

namespace alicorn::engine {
namespace {

// Which classes are asked before a decision, and which after it, must not depend on the lists' history. A copy of the
// engine would otherwise decide differently.
void sort_within_queues(std::vector<RetryListState*>& lists) {
  if (lists.size() <= 1) return;
  struct Entry {
    std::size_t queue;
    const PodSet* front;
    RetryListState* list;
  };
  absl::flat_hash_map<const Queue*, std::size_t> queues;
  std::vector<Entry> entries;
  entries.reserve(lists.size());
  for (RetryListState* list : lists)
    entries.push_back(
        {queues.try_emplace(list->key->queue, queues.size()).first->second, &list->classes.front(), list});
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return a.queue != b.queue ? a.queue < b.queue : is_ahead(*a.front, *b.front);
  });
  std::ranges::transform(entries, lists.begin(), &Entry::list);
}

}  // namespace

void Rechecks::Reopened::add(const PodSet& pod_set) {
  if (in_this_look == 0 || is_ahead(pod_set, *first)) first = &pod_set;
  ++in_this_look;
  ++since_event;
}

// Where room abounds, ever more are reopened in one look, so that it takes few.
bool Rechecks::Reopened::lets_wait(const PodSet& pod_set) const {
  return in_this_look > since_event / 4 && is_ahead(*first, pod_set);
}

bool Rechecks::after_general_events(const WorkBudget& budget) {
  if (std::exchange(general_seen_, state_.requeues().general()) == state_.requeues().general()) return false;
  begin(budget, [](const RetryKey&) { return true; });
  return true;
}

bool Rechecks::after(Requeue event, const WorkBudget& budget) {
  const std::uint64_t count =
      state_.requeues().of(event) + (event == Requeue::OrderChanged ? backlog_.line_changes() : 0);
  if (std::exchange(opt_in_seen_.at(std::to_underlying(event)), count) == count) return false;
  if (event == Requeue::PeerArrived) {
    reopen_after_peers();
  } else {
    begin(budget, event == Requeue::PodPlaced ? &RetryKey::awaits_placements : &RetryKey::awaits_order);
  }
  return true;
}

void Rechecks::reopen_after_peers() {
  for (ClassState* pod_class : backlog_.refused().awaiting_peers()) {
    if (pod_class->peers_seen != pod_class->first_pod_set().shape().attached().counters.changes())
      backlog_.reopen(*pod_class);
  }
}

void Rechecks::begin(const WorkBudget& budget, absl::FunctionRef<bool(const RetryKey&)> is_due) {
  std::vector<RetryListState*> lists;
  if (behind_.empty()) reopened_.clear();
  for (RetryListState* list : backlog_.refused().retry_lists()) {
    if (!is_due(*list->key)) continue;
    if (!behind_.empty() && behind_.contains(list->key->queue->path)) {
      has_ignored_events_ = true;
      continue;
    }
    list->refusals_before = backlog_.refused().added();
    list->rule_changes_before = rule_changes_for(*list->key, index_);
    lists.push_back(list);
  }
  look_at(std::move(lists), budget);
}

bool Rechecks::go_on_everywhere(const WorkBudget& budget) {
  decided_.clear();
  if (!backlog_.refused().any_unfinished()) return false;
  std::vector<RetryListState*> lists = backlog_.refused().retry_lists().copy();
  std::erase_if(lists, [](const RetryListState* list) { return !list->is_unfinished; });
  look_at(std::move(lists), budget);
  return true;
}

void Rechecks::decided_in(const Queue& queue) {
  if (backlog_.refused().any_unfinished()) decided_.push_back(&queue);
}

void Rechecks::go_on_where_decided(const WorkBudget& budget) {
  for (const Queue* queue : decided_) look_at(backlog_.refused().unfinished_in(*queue), budget);
  decided_.clear();
}

void Rechecks::catch_up() {
  behind_.clear();
  if (std::exchange(has_ignored_events_, false)) general_seen_.reset();
}

// No class is reopened before all have been asked. That would take it out of the line, and the answers of the others
// would depend on the order of asking.
void Rechecks::look_at(std::vector<RetryListState*> lists, const WorkBudget& budget) {
  sort_within_queues(lists);
  std::vector<RetryList> handles;  // A list goes with its last class, and a gang's classes leave theirs together.
  handles.reserve(lists.size());
  for (const RetryListState* list : lists) handles.push_back(list->classes.front().state().retry_list);
  for (RetryListState* list : lists) {
    if (list->classes.size() == 0) continue;
    const bool is_finished = ask_from_front(*list, budget);
    for (auto& [pod_set, wait] : to_refuse_) backlog_.refuse(*pod_set, std::move(wait), state_);
    to_refuse_.clear();
    if (is_finished) list->rule_changes_seen = std::max(list->rule_changes_seen, list->rule_changes_before);
    backlog_.set_unfinished(*list, !is_finished);
  }
  for (ClassState* pod_class : to_reopen_) {
    reopened_[pod_class->retry_list->queue].in_this_look = 0;
    backlog_.reopen(*pod_class);
  }
  to_reopen_.clear();
}

bool Rechecks::ask_from_front(RetryListState& list, const WorkBudget& budget) {
  ++index_.work().visits;
  if (can_wait(list.classes.front(), budget)) return false;
  const std::optional<NeedKey>& need = list.key->need;
  const bool is_worth_screening = list.classes.size() > 1 || (need && need->lack == Lack::Other);
  const Prospect prospect = is_worth_screening && !budget.is_spent() ? planner_.screen(list) : Prospect::Any;
  if (prospect == Prospect::None) return true;

  const PodSet* last = nullptr;  // The latest to get an answer of its own.
  Answer answer = Answer::StaysRefused;
  list.classes.find([&](const PodSet& pod_set) {
    ++index_.work().visits;
    if (last == nullptr || !are_decided_together(pod_set, *last)) {
      if (prospect == Prospect::FrontOfLine && !may_hold(pod_set, last)) return true;
      answer = ask(pod_set, prospect, budget);
      last = &pod_set;
    }
    if (answer == Answer::Reopens) to_reopen_.push_back(&pod_set.state());
    return answer == Answer::Later;
  });
  return answer != Answer::Later;
}

Rechecks::Answer Rechecks::ask(const PodSet& pod_set, Prospect prospect, const WorkBudget& budget) {
  if (!needs_asking(pod_set)) return Answer::StaysRefused;
  if (can_wait(pod_set, budget)) return Answer::Later;
  const Queue& queue = *pod_set.pod_class->queue;
  if (budget.is_spent()) {
    behind_.insert(queue.path);
  } else if (prospect != Prospect::AnyWithRoom || !planner_.has_free_room(pod_set)) {
    Decision decision = planner_.decide(pod_set);
    if (!decision) {
      to_refuse_.emplace_back(&pod_set, std::move(decision.error()));
      return Answer::StaysRefused;
    }
  }
  reopened_[&queue].add(pod_set);
  return Answer::Reopens;
}

// A class without a NeedKey may pass the order, or hold room that others wait for, so it is asked at once if possible.
bool Rechecks::can_wait(const PodSet& pod_set, const WorkBudget& budget) const {
  if (to_reopen_.empty() || (!pod_set.state().retry_list->need && !budget.is_spent())) return false;
  const auto reopened = reopened_.find(pod_set.pod_class->queue);
  return reopened != reopened_.end() && reopened->second.lets_wait(pod_set);
}

// If the class before it leaves the line, that is another event.
bool Rechecks::may_hold(const PodSet& pod_set, const PodSet* before_it) {
  return is_near_front_of_queue(pod_set.first_pod(), backlog_) &&
         (before_it == nullptr || !keeps_equals_from_holding(*before_it, index_));
}

bool Rechecks::needs_asking(const PodSet& pod_set) const {
  const ClassState& pod_class = pod_set.state();
  const Nomination* nomination = pod_set.pod_class->nomination;
  const bool is_decided_first = nomination != nullptr && nomination->is_imminent();
  return pod_class.refusal_serial <= pod_class.retry_list.attached().refusals_before && !is_decided_first &&
         pod_class.changes_seen != state_.changes() + backlog_.line_changes();
}

}  // namespace alicorn::engine
