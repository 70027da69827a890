#include "plan/file_changes.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "plan/flat_settings.h"

namespace alicorn::plan {
namespace {

using QueuesByPath = std::map<std::string_view, const QueueConfig*>;

void index_queues(const QueueConfig& queue, QueuesByPath& queues) {
  queues[queue.path] = &queue;
  for (const QueueConfig& child : queue.children) index_queues(child, queues);
}

QueuesByPath queues_of(const Configuration& configuration) {
  QueuesByPath queues;
  index_queues(configuration.queues->default_partition().root, queues);
  return queues;
}

FlatSettings settings_at(std::string_view path, const QueuesByPath& queues,
                         FlatSettings (*flatten)(const QueueConfig&) = flat_settings) {
  const auto found = queues.find(path);
  return found == queues.end() ? FlatSettings() : flatten(*found->second);
}

std::string value_in(const FlatSettings& settings, const std::string& name) {
  const auto found = settings.find(name);
  return found == settings.end() ? "" : found->second;
}

std::vector<SettingChange> differences(const FlatSettings& before, const FlatSettings& after) {
  FlatSettings names = before;
  names.insert(after.begin(), after.end());
  std::vector<SettingChange> changes;
  for (const auto& [name, unused] : names) {
    SettingChange change{.setting = name, .before = value_in(before, name), .after = value_in(after, name)};
    if (change.before != change.after) changes.push_back(std::move(change));
  }
  return changes;
}

std::vector<SettingChange> own_changes(std::string_view path, const QueuesByPath& before, const QueuesByPath& after) {
  std::vector<SettingChange> changes = differences(settings_at(path, before), settings_at(path, after));
  if (changes.empty() || path == kRootQueue) return changes;
  const std::string_view parent = path.substr(0, path.rfind('.'));
  const FlatSettings parent_before = settings_at(parent, before, inherited_settings);
  const FlatSettings parent_after = settings_at(parent, after, inherited_settings);
  std::erase_if(changes, [&](const SettingChange& change) {
    const bool inheritable = change.setting.starts_with("properties.") || change.setting.starts_with("childtemplate.");
    return inheritable && change.after == value_in(parent_after, change.setting) &&
           (!before.contains(path) || change.before == value_in(parent_before, change.setting));
  });
  return changes;
}

std::size_t applications_below(const QueueRow& queue, const ClusterView& view) {
  std::size_t count = queue.applications.size();
  for (const RowIndex child : queue.children) count += applications_below(view.queues[child], view);
  return count;
}

}  // namespace

std::vector<SettingChange> changed_settings(const Configuration& before, const Configuration& after) {
  return differences(flat_settings(before), flat_settings(after));
}

std::vector<QueueChange> changed_queues(const Configuration& before, const ClusterView& after) {
  const QueuesByPath old_queues = queues_of(before);
  const QueuesByPath new_queues = queues_of(*after.configuration);
  std::map<std::string_view, const QueueRow*> live;
  for (const QueueRow& row : after.queues) live[row.path] = &row;

  using enum QueueChange::Kind;
  std::vector<QueueChange> changes;
  for (const auto& [path, queue] : new_queues) {
    QueueChange change{.path = queue->path,
                       .kind = old_queues.contains(path) ? Change : Create,
                       .settings = own_changes(path, old_queues, new_queues)};
    if (change.kind == Create || !change.settings.empty()) changes.push_back(std::move(change));
  }
  for (const auto& [path, queue] : old_queues) {
    if (new_queues.contains(path)) continue;
    const std::size_t applications = live.contains(path) ? applications_below(*live[path], after) : 0;
    changes.push_back({.path = queue->path, .kind = applications == 0 ? Remove : Drain, .applications = applications});
  }
  std::ranges::sort(changes, {}, &QueueChange::path);
  return changes;
}

}  // namespace alicorn::plan
