#include "engine/state/archive.h"

#include <iterator>
#include <utility>

#include "engine/state/queue.h"

namespace alicorn::engine {

ApplicationRow row_of(const Application& application) {
  ApplicationRow row{.id = application.id,
                     .queue = application.queue->path,
                     .user = application.user,
                     .state = application.state,
                     .history = application.history,
                     .submitted = application.submitted,
                     .used = application.used.to_map(),
                     .peak = application.peak.to_map(),
                     .pending = application.pending.to_map(),
                     .priority = application.priorities.highest().value_or(kNoPriority)};
  if (application.group_account != nullptr) row.charged_group = application.group_account->name;
  for (const auto& [at, state] : application.history) {
    if (state == ApplicationState::Running) row.started = at;
    if (state == ApplicationState::Completed || state == ApplicationState::Failed) row.finished = at;
  }
  return row;
}

void Archive::add(ApplicationRow row) {
  if (const auto earlier = latest_.find(row.id); earlier != latest_.end()) erase(earlier->second);
  ++counts_[row.state];
  rows_.push_back(std::make_shared<const ApplicationRow>(std::move(row)));
  if (keep_ == Keep::LatestOfEachId) latest_[rows_.back()->id] = std::prev(rows_.end());
  if (rows_.size() > kMaxRows) erase(rows_.begin());
}

void Archive::expire(Instant now) {
  while (next_expiry() <= now) erase(rows_.begin());
}

Instant Archive::next_expiry() const { return rows_.empty() ? kNever : rows_.front()->history.back().at + kMaxAge; }

void Archive::erase(Rows::iterator row) {
  if (--counts_[(*row)->state] == 0) counts_.erase((*row)->state);
  latest_.erase((*row)->id);
  rows_.erase(row);
}

}  // namespace alicorn::engine
