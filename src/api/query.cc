#include "api/query.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "api/json_stream.h"
#include "base/check.h"
#include "http/text.h"

namespace alicorn::api {
namespace {

void add_idle_queue(const QueueConfig& config, std::optional<RowIndex> parent, std::vector<QueueRow>& queues) {
  const auto index = static_cast<RowIndex>(queues.size());
  if (parent) queues[*parent].children.push_back(index);
  queues.push_back({.path = config.path,
                    .parent = parent,
                    .is_leaf = !config.is_parent,
                    .quota = config.quota,
                    .properties = config.properties,
                    .child_template = config.child_template});
  for (const QueueConfig& child : config.children) add_idle_queue(child, index, queues);
}

ViewPtr idle_view(const ClusterView& live, const PartitionConfig& partition) {
  ClusterView idle = {.configuration = live.configuration, .started = live.started, .now = live.now};
  add_idle_queue(partition.root, std::nullopt, idle.queues);
  return std::make_shared<const ClusterView>(std::move(idle));
}

}  // namespace

std::vector<Partition> partitions_of(const ViewPtr& view) {
  std::vector<Partition> partitions;
  for (const PartitionConfig& config : view->configuration->queues->partitions) {
    partitions.push_back({&config, config.name == kDefaultPartition ? view : idle_view(*view, config)});
  }
  return partitions;
}

http::Response stopping_response() { return error_response(http::Status::Unavailable, "The scheduler is stopping"); }

std::optional<http::Response> refusal_unless_ready(const ViewPtr& view) {
  if (!view) return stopping_response();
  if (view->configuration) return std::nullopt;
  return error_response(http::Status::Unavailable, "The scheduler has not read its configuration yet; see its log");
}

const std::string& path_value_of(const http::Call& call, std::string_view name) {
  const std::string* value = find_value(call.path, name);
  check(value != nullptr, "a route reads a value that its pattern lacks");
  return *value;
}

const std::string& Query::path_value(std::string_view name) const { return path_value_of(call, name); }

std::expected<std::string, http::Response> Query::twice_decoded(std::string_view name) const {
  if (auto decoded = http::percent_decode(path_value(name), http::Plus::IsSpace)) return std::move(*decoded);
  return std::unexpected(error_response(
      http::Status::BadRequest,
      fmt::format("invalid URL escape in the {} name \"{}\": a slash is written %252F", name, path_value(name))));
}

std::expected<const QueueRow*, http::Response> Query::queue() const {
  const auto path = twice_decoded("queue");
  if (!path) return std::unexpected(path.error());
  if (!std::ranges::all_of(http::split(*path, '.'), is_queue_name)) {
    return std::unexpected(error_response(
        http::Status::BadRequest,
        fmt::format("invalid queue name \"{}\": each part between dots is 1 to 64 letters, digits or _:#/@-", *path)));
  }
  const auto found = std::ranges::find(view->queues, lower_case(*path), &QueueRow::path);
  if (found == view->queues.end()) return std::unexpected(error_response(http::Status::NotFound, "Queue not found"));
  return &*found;
}

std::string lower_case(std::string_view text) { return absl::AsciiStrToLower({text.data(), text.size()}); }

}  // namespace alicorn::api
