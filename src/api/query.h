#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/event_log.h"
#include "api/history.h"
#include "api/view_source.h"
#include "http/router.h"

namespace alicorn::api {

// A partition, and a view of what is in it.
struct Partition {
  const PartitionConfig* config;
  ViewPtr view;
};

// Pods only ever use the default partition. Other partitions are shown with empty queues.
std::vector<Partition> partitions_of(const ViewPtr& view);

// The input of a route. The view has a configuration, and is the partition's view if the path names a partition.
struct Query {
  const http::Call& call;
  ViewPtr view;
  const PartitionConfig& partition;
  const EventLog& events;
  const History& history;

  const std::string& path_value(std::string_view name) const;
  // Decodes a path value a second time. Queue, user and group names are encoded twice, so that a name with a slash gets
  // past the router.
  std::expected<std::string, http::Response> twice_decoded(std::string_view name) const;
  // Finds the queue that the path's {queue} names.
  std::expected<const QueueRow*, http::Response> queue() const;
};

http::Response stopping_response();
// Returns a 503 if the scheduler is stopping, or has no configuration yet.
std::optional<http::Response> refusal_unless_ready(const ViewPtr& view);

const std::string& path_value_of(const http::Call& call, std::string_view name);

std::string lower_case(std::string_view text);

}  // namespace alicorn::api
