#include "api/event_filter.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <utility>

#include "api/query.h"
#include "base/object_key.h"
#include "base/queue_path.h"

namespace alicorn::api {
namespace {

// The types of Kubernetes Events.
constexpr auto kEventTypes = std::to_array<std::string_view>({"normal", "warning"});

std::string_view queue_path_of(const Record& record) {
  if (record.type == RecordType::Queue) return record.object.view();
  const bool refers_to_queue = record.type == RecordType::UserOrGroup && record.queue.empty();
  return (refers_to_queue ? record.reference : record.queue).view();
}

bool is_of_node(const Record& record, std::string_view node) {
  return (record.type == RecordType::Node ? record.object : record.node).view() == node;
}

bool is_of_pod(const Record& record, std::string_view pod) {
  return record.pod_name.view() == pod || name_in(record.pod_name.view()) == pod;
}

// An application whose ID was taken has its namespace as a suffix, which its owner need not know.
bool names_application(const EventFilter& filter, std::string_view id) {
  if (!id.starts_with(filter.application)) return false;
  const std::string_view suffix = id.substr(filter.application.size());
  return suffix.empty() || (!filter.namespace_name.empty() && suffix == '@' + filter.namespace_name);
}

bool is_of_application(const Record& record, const EventFilter& filter) {
  const auto is_it = [&](std::string_view id, std::string_view namespace_name) {
    return names_application(filter, id) && (filter.owner.empty() || namespace_name == filter.owner);
  };
  return is_it(record.application.view(), namespace_of(record)) ||
         (record.preemption && is_it(record.preemption->for_application, record.preemption->for_namespace));
}

bool is_in_namespace(const Record& record, std::string_view name) {
  return name.empty() || namespace_of(record) == name;
}

}  // namespace

std::expected<EventFilter, std::string> EventFilter::of(const StringMap& query) {
  const auto text = [&query](std::string_view key) {
    const std::string* value = find_value(query, key);
    return value == nullptr ? std::string() : *value;
  };
  using Choices = std::pair<std::string_view, std::span<const std::string_view>>;
  for (const auto& [key, choices] :
       {Choices("kind", kObjectKinds), Choices("level", kLevelNames), Choices("type", kEventTypes)}) {
    if (const std::string given = text(key); !given.empty() && std::ranges::find(choices, given) == choices.end())
      return std::unexpected(fmt::format("Unknown {} \"{}\": use one of {}.", key, given, fmt::join(choices, ", ")));
  }
  EventFilter filter = {.kind = text("kind"),
                        .name = text("name"),
                        .application = text("application"),
                        .namespace_name = text("namespace"),
                        .pod = text("pod"),
                        .queue = lower_case(text("queue")),
                        .node = text("node")};
  if (const auto* level = std::ranges::find(kLevelNames, text("level")); level != kLevelNames.end())
    filter.least = static_cast<RecordLevel>(level - kLevelNames.begin());
  if (text("type") == "normal") filter.most = RecordLevel::Normal;
  if (text("type") == "warning") filter.least = std::max(filter.least, RecordLevel::Warning);
  return filter;
}

bool EventFilter::matches(const Record& record) const {
  const bool is_of_subject = (application.empty() || is_of_application(record, *this)) &&
                             is_in_namespace(record, namespace_name) && (pod.empty() || is_of_pod(record, pod)) &&
                             (queue.empty() || is_path_within(queue_path_of(record), queue)) &&
                             (node.empty() || is_of_node(record, node));
  if (!is_of_subject) return false;
  const RecordLevel level = level_of(record);
  return level >= least && level <= most && (kind.empty() || kind_of_object(record) == kind) &&
         (name.empty() || name_of_object(record) == name);
}

void EventFilter::keep_to_latest_owner(const EventLog::Records& records,
                                       const std::function<std::optional<Record>(const Record&)>& visible) {
  if (application.empty() || !namespace_name.empty()) return;
  for (std::size_t i = records.size(); i-- > 0 && owner.empty();) {
    if (!names_application(*this, records[i].application.view())) continue;
    if (const std::optional<Record> record = visible(records[i])) owner = namespace_of(*record);
  }
}

}  // namespace alicorn::api
