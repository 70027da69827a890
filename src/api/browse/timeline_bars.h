#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/view.h"

namespace alicorn::api::browse {

enum class BarKind : std::uint8_t {
  Running,
  Backfilled,
  Placeholders,
  Planned,  // The pods wait, and the nodes are held for them, or are being cleared for them.
  Foreign,  // The pods of other schedulers.
  Hidden,   // The pods that the viewer may not see.
};

// The pods of one job on some nodes, from the first start to the last end among them.
struct TimelineBar {
  BarKind kind = BarKind::Running;
  std::optional<RowIndex> application;  // Unset unless it stands for just one.
  std::size_t applications = 0;
  std::size_t pods = 0;
  Amount amount = 0;
  std::optional<ExpectedStart> start;  // Unset for a hold with no planned start, and for hidden pods.
  std::optional<ExpectedEnd> end;      // Unset if there is no telling.
};

// Beyond this many, the smaller jobs of one row share a bar with others of their kind.
constexpr std::size_t kMostJobsInRow = 24;

// What takes or holds the resource on the nodes. The application `lit` has bars of its own even if it takes none.
std::vector<TimelineBar> bars_on(const ClusterView& view, std::span<const RowIndex> nodes, std::string_view resource,
                                 std::string_view lit);

// When a waiting pod's room is expected to be ready. Unset if it has no nomination, or that has no planned start.
std::optional<ExpectedStart> planned_start_of(const PodRow& pod, Instant now);

}  // namespace alicorn::api::browse
