#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"
#include "workload/kinds.h"

namespace alicorn::plan {

// Makes a snapshot of the API server's lists, one object to a line.
class SnapshotWriter {
 public:
  explicit SnapshotWriter(Instant now);

  // Each takes one page of a list, and returns its token for the next: empty after the last, unset if it is no list.
  std::optional<std::string> add_page(const workload::Kind& kind, std::string_view page);
  std::optional<std::string> add_config_maps(std::string_view page);

  std::string finish() &&;

 private:
  template <typename Prune>
  std::optional<std::string> add_items(std::string_view page, Prune prune);

  std::string text_;
};

}  // namespace alicorn::plan
