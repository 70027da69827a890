#include "engine/state/archive.h"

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

std::size_t bytes_of(const ApplicationRow& row) {
  std::size_t bytes = row.history.size() * sizeof(StateChange);
  const auto add = [&bytes](const auto&... parts) { bytes += (bytes_of(parts) + ...); };
  const ResourceHistory& history = row.resource_history;
  add(row.id, row.namespace_name, row.queue, row.user.name, row.charged_group, row.rejection, row.peak, history.usage,
      history.preempted, history.placeholders);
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

}  // namespace

GangRow gang_row(const Gang& gang) {
  GangRow row{.phase = gang.phase, .style = gang.spec().style};
  const bool timed = gang.phase == GangPhase::Forming || gang.phase == GangPhase::Formed;
  if (timed && gang.deadline() != kNever) row.deadline = gang.deadline();
  for (const TaskGroup& group : gang.groups) {
    row.groups.push_back({.name = group.spec->name,
                          .size = group.spec->size,
                          .members = group.spec->members,
                          .placed = std::ssize(group.placed),
                          .count = group.count,
                          .replaced = group.replaced,
                          .timed_out = group.timed_out});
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
  if (group.release_at != kNever) row.release_at = group.release_at;
  if (group.kept == nullptr) return row;
  row.kept_quota = group.kept->hold.size.to_map();
  for (const auto& [node, size] : group.kept->hold.kept) row.kept_room.push_back({node->name, size.to_map()});
  return row;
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
                     .peak = application.peak.to_map(),
                     .pending = application.pending.to_map(),
                     .priority = application.priorities.highest().value_or(kNoPriority)};
  row.resource_history = application.resource_history;
  if (application.gang) row.gang = gang_row(*application.gang);
  if (application.pod_group) row.pod_group = pod_group_row(*application.pod_group);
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
