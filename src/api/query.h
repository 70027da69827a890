#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "api/view_source.h"
#include "http/router.h"

namespace alicorn::api {

// A partition, and a view of what is in it.
struct Partition {
  const PartitionConfig* config;
  ViewPtr view;
};

// Pods only ever use the default partition. The others are shown with their queues, and nothing in them.
std::vector<Partition> partitions_of(const ViewPtr& view);

// What a route answers from. The view has a configuration, and is that of the partition if the path names one.
struct Query {
  const http::Call& call;
  ViewPtr view;
  const PartitionConfig& partition;

  const std::string& path_value(std::string_view name) const;
  // Decoded a second time, as queue, user and group names are: that is how one with a slash gets past the router.
  std::expected<std::string, http::Response> twice_decoded(std::string_view name) const;
  // The one that the path's {queue} names.
  std::expected<const QueueRow*, http::Response> queue() const;
};

std::string lower_case(std::string_view text);

}  // namespace alicorn::api
