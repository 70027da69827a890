#include "engine/state/archive.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/limits.h"
#include "engine/state/node.h"
#include "engine/state/queue.h"

namespace alicorn::engine {
namespace {

// These estimate the memory behind a value, apart from the value itself.
std::size_t bytes_of(const std::string& text) { return text.size(); }
std::size_t bytes_of(Amount /*amount*/) { return 0; }

template <typename Value>
std::size_t bytes_of(const SortedMap<Value>& map) {
  std::size_t bytes = 0;
  for (const auto& entry : map) bytes += sizeof(entry) + entry.first.size() + bytes_of(entry.second);
  return bytes;
}

std::size_t bytes_of(const Ending& ending) { return ending.pod.size() + ending.detail.size(); }

std::size_t bytes_of(const std::vector<EndedPod>& pods) {
  std::size_t bytes = 0;
  for (const EndedPod& pod : pods) {
    bytes += sizeof(pod) + bytes_of(pod.ending);
    if (pod.preemption) bytes += sizeof(PreemptionNote) + 3 * pod.preemption->why.size();  // Its texts are alike.
  }
  return bytes;
}

std::size_t bytes_of(const ApplicationRow& row) {
  std::size_t bytes = row.history.size() * sizeof(StateChange);
  const auto add = [&bytes](const auto&... parts) { bytes += (bytes_of(parts) + ...); };
  const ResourceHistory& history = row.resource_history;
  add(row.id, row.namespace_name, row.queue, row.user.name, row.charged_group, row.rejection, row.peak, history.usage,
      history.preempted, history.placeholders);
  add(row.first_pod, row.ended_pods.latest, row.ended_pods.preempted);
  if (row.ending) add(*row.ending);
  for (const std::string& group : row.user.groups) bytes += sizeof(std::string) + group.size();
  for (const RuleOutcome& outcome : row.placement)
    bytes += sizeof(outcome) + outcome.rule.size() + outcome.outcome.size();
  if (row.gang) {
    for (const TaskGroupRow& group : row.gang->groups)
      bytes += sizeof(group) + group.name.size() + bytes_of(group.size);
  }
  if (row.pod_group) add(row.pod_group->name, row.pod_group->min_resources);
  if (const PodSpecPtr& pod = row.rejected_pod) {
    bytes += sizeof(PodSpec) + sizeof(Membership);
    add(pod->name, pod->membership->application_id, pod->membership->user.name, *pod->requests);
  }
  return bytes;
}

// A gang that has preempted for all its waiting placeholders does not time out, and one that has formed has nothing to
// lose but the placeholders that are left.
bool can_time_out(const Gang& gang) {
  const auto has_placeholders = [](const TaskGroup& group) { return group.present() != 0; };
  const auto awaits_victims = [](const TaskGroup& group) {
    return !group.waiting.empty() && (*group.waiting.begin())->is_nominated_for(NominationKind::Preemption);
  };
  if (gang.phase == GangPhase::Formed) return std::ranges::any_of(gang.groups, has_placeholders);
  return gang.phase == GangPhase::Forming && std::ranges::none_of(gang.groups, awaits_victims);
}

// The engine's phase is that in which a new pod would find the gang. People ask what the gang does now.
GangRow gang_row_of(const Application& application) {
  GangRow row = gang_row(*application.gang);
  const bool holds_room = row.phase == GangPhase::Formed && row.deadline;
  if (application.has_real_pods() || row.phase == GangPhase::Failing || holds_room) return row;
  row.phase = GangPhase::Over;
  row.deadline.reset();
  return row;
}

PodGroupRow pod_group_row_of(const Application& application) {
  PodGroupRow row = pod_group_row(*application.pod_group);
  const auto& counts = application.endings->pods().counts;
  const auto succeeded = counts.find(Outcome::Succeeded);
  if (row.phase == PodGroupPhase::Ended && succeeded != counts.end())
    row.succeeded = std::max(row.succeeded, static_cast<std::int64_t>(succeeded->second));
  return row;
}

}  // namespace

GangRow gang_row(const Gang& gang) {
  GangRow row{.phase = gang.phase, .style = gang.spec().style};
  if (can_time_out(gang) && gang.deadline() != kNever) row.deadline = gang.deadline();
  for (const TaskGroup& group : gang.groups) {
    row.groups.push_back({.name = group.spec->name,
                          .size = group.spec->size,
                          .members = group.spec->members,
                          .placed = std::ssize(group.placed),
                          .count = group.count,
                          .replaced = group.replaced,
                          .timed_out = group.timed_out,
                          .running = group.members_running,
                          .waiting = group.members_waiting,
                          .succeeded = group.members_succeeded});
  }
  return row;
}

PodGroupRow pod_group_row(const PodGroup& group) {
  PodGroupRow row{.api = group.key.api,
                  .name = group.key.name,
                  .phase = group.phase(),
                  .minimum = group.minimum,
                  .min_resources = group.min_resources.to_map(),
                  .placed = group.placed,
                  .waiting = std::ssize(group.waiting) + group.unsupported + group.backing_off,
                  .succeeded = group.finished()};
  if (row.phase == PodGroupPhase::Invalid) row.fault = group.fault;
  if (row.phase == PodGroupPhase::Ended) row.succeeded = group.finished_in_last_run;
  if (group.release_at != kNever) row.release_at = group.release_at;
  if (group.kept == nullptr) return row;
  row.kept_quota = group.kept->hold.size.to_map();
  for (const auto& [node, size] : group.kept->hold.kept) row.kept_room.push_back({node->name, size.to_map()});
  return row;
}

Ending with_verdict(Ending ending, ApplicationState verdict) {
  if (verdict == ApplicationState::Completed) return {.outcome = Outcome::Succeeded};
  if (ending.outcome != Outcome::Succeeded && ending.outcome != Outcome::Unknown) return ending;
  return {.outcome = Outcome::Failed, .detail = "its SparkApplication says so"};
}

std::optional<Ending> ending_of(const Application& application) {
  if (application.gang && application.gang->phase == GangPhase::Failing)
    return Ending{.outcome = Outcome::GangFailed, .detail = "its placeholders timed out"};
  if (application.has_real_pods()) return std::nullopt;
  const Ending ending = application.endings->of_application();
  return application.spark && application.spark->verdict ? with_verdict(ending, *application.spark->verdict) : ending;
}

ApplicationRow row_of(const Application& application) {
  Resources used = application.used;
  if (application.gang) used -= application.gang->used;
  ApplicationRow row{.id = application.id,
                     .namespace_name = application.namespace_name(),
                     .queue = application.queue->path,
                     .user = application.user,
                     .state = application.state,
                     .history = application.history,
                     .created = application.originator->created,
                     .submitted = application.submitted,
                     .has_slot = application.has_slot,
                     .started_past_limit = application.started_past_limit,
                     .used = used.to_map(),
                     .peak = application.peak->to_map(),
                     .pending = application.pending.to_map(),
                     .priority = application.priorities.highest().value_or(kNoPriority)};
  row.resource_history = application.resource_history;
  row.first_pod = application.originator->name;
  row.ending = ending_of(application);
  row.ended_pods = application.endings->pods();
  if (application.gang) row.gang = gang_row_of(application);
  if (application.pod_group) row.pod_group = pod_group_row_of(application);
  if (application.group_account != nullptr) row.charged_group = application.group_account->name;
  for (const auto& [at, state] : application.history) {
    if (state == ApplicationState::Running) row.started = at;
    if (state == ApplicationState::Completed || state == ApplicationState::Failed) row.finished = at;
  }
  return row;
}

std::shared_ptr<const ApplicationRow> Archive::add(ApplicationRow row, std::optional<NamespacedName> key) {
  if (key && by_key_.contains(*key)) erase(by_key_[*key]);
  const std::size_t key_bytes = key ? key->first.size() + key->second.size() : 0;
  const std::size_t bytes = sizeof(row) + bytes_of(row) + row.id.size() + 2 * key_bytes;  // With the indexes' copies.
  const auto added = std::make_shared<const ApplicationRow>(std::move(row));
  entries_[++added_] = {.row = added, .key = key, .bytes = bytes};
  if (key) by_key_[*std::move(key)] = added_;
  ++counts_[added->state];
  ++ids_[added->id];
  NamespaceRows& own = by_namespace_[added->namespace_name];
  own.serials.insert(added_);
  set_bytes(added->namespace_name, own.bytes + bytes);

  while (entries_.size() > limits::kArchiveRows || bytes_ > limits::kArchiveBytes) {
    erase(*by_namespace_.at(namespaces_by_bytes_.rbegin()->second).serials.begin());
  }
  return added;
}

const ApplicationRow* Archive::find(const NamespacedName& key) const {
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : entries_.at(found->second).row.get();
}

void Archive::expire(Instant now) {
  while (next_expiry() <= now) erase(entries_.begin()->first);
}

Instant Archive::next_expiry() const {
  return entries_.empty() ? kNever : entries_.begin()->second.row->history.back().at + kMaxAge;
}

std::vector<std::shared_ptr<const ApplicationRow>> Archive::rows() const {
  std::vector<std::shared_ptr<const ApplicationRow>> rows;
  rows.reserve(entries_.size());
  for (const auto& [serial, entry] : entries_) rows.push_back(entry.row);
  return rows;
}

void Archive::erase(Serial serial) {
  const Entry entry = std::move(entries_.extract(serial).mapped());
  const ApplicationRow& row = *entry.row;
  if (entry.key) by_key_.erase(*entry.key);
  if (--counts_[row.state] == 0) counts_.erase(row.state);
  if (--ids_[row.id] == 0) ids_.erase(row.id);
  NamespaceRows& own = by_namespace_.at(row.namespace_name);
  own.serials.erase(serial);
  set_bytes(row.namespace_name, own.bytes - entry.bytes);
}

void Archive::set_bytes(const std::string& namespace_name, std::size_t bytes) {
  const std::size_t before = std::exchange(by_namespace_.at(namespace_name).bytes, bytes);
  bytes_ = bytes_ - before + bytes;
  namespaces_by_bytes_.erase({before, namespace_name});
  if (bytes == 0) {
    by_namespace_.erase(namespace_name);
  } else {
    namespaces_by_bytes_.emplace(bytes, namespace_name);
  }
}

}  // namespace alicorn::engine
