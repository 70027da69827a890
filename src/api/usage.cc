#include "api/usage.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/json_stream.h"

namespace alicorn::api {
namespace {

// One user's or group's rows by queue, with all their ancestors. The root comes first.
using UsageByQueue = std::map<RowIndex, const UsageRow*>;

// What tells the routes for users from those for groups.
struct HolderKind {
  std::vector<UsageRow> QueueRow::* rows;
  json::object (*to_json)(const ClusterView&, std::string_view name, const UsageByQueue&);
  std::string_view path_variable;
  std::string_view absent;
};

std::map<std::string_view, UsageByQueue> usage_by_holder(const ClusterView& view, const HolderKind& kind) {
  static const UsageRow nothing_held;
  std::map<std::string_view, UsageByQueue> holders;
  for (RowIndex queue = 0; queue < view.queues.size(); ++queue) {
    for (const UsageRow& row : view.queues[queue].*kind.rows) {
      UsageByQueue& usage = holders[row.name];
      usage[queue] = &row;
      std::optional<RowIndex> above = view.queues[queue].parent;
      while (above && usage.emplace(*above, &nothing_held).second) above = view.queues[*above].parent;
    }
  }
  return holders;
}

json::array running_ids(const ClusterView& view, const UsageRow& row) {
  json::array ids;
  for (const RowIndex application : row.running_applications) ids.emplace_back(view.applications[application].id);
  return ids;
}

// The tree is built from the leaves up, so that the cost depends on the holder's queues and not on their siblings.
json::object usage_tree(const ClusterView& view, const UsageByQueue& usage) {
  std::map<RowIndex, json::array> children;
  json::object tree;
  for (const auto& [index, row] : std::views::reverse(usage)) {
    const QueueRow& queue = view.queues[index];
    std::ranges::reverse(children[index]);
    Fields fields;
    fields.always("queuePath", queue.path)
        .unless_empty("resourceUsage", row->used)
        .unless_empty("runningApplications", running_ids(view, *row))
        .unless_empty("maxResources", row->max)
        .unless_empty("maxApplications", row->max_applications)
        .unless_empty("children", std::move(children[index]));
    if (queue.parent) {
      children[*queue.parent].emplace_back(fields.take());
    } else {
      tree = fields.take();
    }
  }
  return tree;
}

json::object user_json(const ClusterView& view, std::string_view name, const UsageByQueue& usage) {
  std::vector<StringMap::value_type> charged_groups;
  for (const RowIndex index : usage.begin()->second->running_applications) {
    const ApplicationRow& application = view.applications[index];
    if (!application.charged_group.empty()) charged_groups.emplace_back(application.id, application.charged_group);
  }
  return Fields()
      .always("userName", name)
      .unless_empty("groups", sorted_map(std::move(charged_groups)))
      .always("queues", usage_tree(view, usage))
      .take();
}

json::object group_json(const ClusterView& view, std::string_view name, const UsageByQueue& usage) {
  return Fields()
      .always("groupName", name)
      .unless_empty("applications", running_ids(view, *usage.begin()->second))
      .always("queues", usage_tree(view, usage))
      .take();
}

constexpr HolderKind kUsers = {&QueueRow::users, user_json, "user", "User not found"};
constexpr HolderKind kGroups = {&QueueRow::groups, group_json, "group", "Group not found"};

http::Response all_holders(const Query& query, const HolderKind& kind) {
  std::vector<std::pair<std::string_view, UsageByQueue>> holders;
  for (auto& [name, usage] : usage_by_holder(*query.view, kind)) holders.emplace_back(name, std::move(usage));
  return json_response(stream_each(std::move(holders), [view = query.view, kind](const auto& holder) {
    return stream_value(kind.to_json(*view, holder.first, holder.second));
  }));
}

// YuniKorn's clients encode a name twice. A second decoding would corrupt a name like ann+ci that was encoded only
// once, so both readings are tried.
http::Response one_holder(const Query& query, const HolderKind& kind) {
  const auto holders = usage_by_holder(*query.view, kind);
  const auto name = query.twice_decoded(kind.path_variable);
  auto found = name ? holders.find(*name) : holders.end();
  if (found == holders.end()) found = holders.find(query.path_value(kind.path_variable));
  if (found == holders.end()) return error_response(http::Status::NotFound, kind.absent);
  return json_response(kind.to_json(*query.view, found->first, found->second));
}

}  // namespace

http::Response get_users(const Query& query) { return all_holders(query, kUsers); }
http::Response get_user(const Query& query) { return one_holder(query, kUsers); }
http::Response get_groups(const Query& query) { return all_holders(query, kGroups); }
http::Response get_group(const Query& query) { return one_holder(query, kGroups); }

}  // namespace alicorn::api
