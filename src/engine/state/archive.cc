#include "engine/state/archive.h"

#include <iterator>
#include <utility>

#include "engine/state/queue.h"

namespace alicorn::engine {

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

ApplicationRow row_of(const Application& application) {
  Resources used = application.used;
  if (application.gang) used -= application.gang->used;
  ApplicationRow row{.id = application.id,
                     .queue = application.queue->path,
                     .user = application.user,
                     .state = application.state,
                     .history = application.history,
                     .submitted = application.submitted,
                     .holds_slot = application.holds_slot,
                     .used = used.to_map(),
                     .peak = application.peak.to_map(),
                     .pending = application.pending.to_map(),
                     .priority = application.priorities.highest().value_or(kNoPriority)};
  row.resource_history = application.resource_history;
  if (application.gang) row.gang = gang_row(*application.gang);
  if (application.group_account != nullptr) row.charged_group = application.group_account->name;
  for (const auto& [at, state] : application.history) {
    if (state == ApplicationState::Running) row.started = at;
    if (state == ApplicationState::Completed || state == ApplicationState::Failed) row.finished = at;
  }
  return row;
}

std::shared_ptr<const ApplicationRow> Archive::add(ApplicationRow row, std::optional<NamespacedName> key) {
  if (key && by_key_.contains(*key)) erase(by_key_[*key]);
  ++counts_[row.state];
  entries_.push_back({.row = std::make_shared<const ApplicationRow>(std::move(row)), .key = key});
  if (key) by_key_[*std::move(key)] = std::prev(entries_.end());
  if (entries_.size() > kMaxRows) erase(entries_.begin());
  return entries_.back().row;
}

const ApplicationRow* Archive::find(const NamespacedName& key) const {
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : found->second->row.get();
}

void Archive::expire(Instant now) {
  while (next_expiry() <= now) erase(entries_.begin());
}

Instant Archive::next_expiry() const {
  return entries_.empty() ? kNever : entries_.front().row->history.back().at + kMaxAge;
}

std::vector<std::shared_ptr<const ApplicationRow>> Archive::rows() const {
  std::vector<std::shared_ptr<const ApplicationRow>> rows;
  rows.reserve(entries_.size());
  for (const Entry& entry : entries_) rows.push_back(entry.row);
  return rows;
}

void Archive::erase(std::list<Entry>::iterator entry) {
  if (--counts_[entry->row->state] == 0) counts_.erase(entry->row->state);
  if (entry->key) by_key_.erase(*entry->key);
  entries_.erase(entry);
}

}  // namespace alicorn::engine
