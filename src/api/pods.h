#pragma once

#include <string>
#include <vector>

#include "api/json_stream.h"
#include "api/view_source.h"

namespace alicorn::api {

// The three lists that pods appear in. Each takes those of `pods` that belong in it.
ListField requests_among(const ViewPtr& view, const std::vector<RowIndex>& pods);
ListField allocations_among(const ViewPtr& view, const std::vector<RowIndex>& pods);
ListField foreign_allocations_among(const ViewPtr& view, const std::vector<RowIndex>& pods);

// Returns the allocation keys of those `pods` for which a node is reserved, or is being cleared by preemption.
std::vector<std::string> reservations_among(const ClusterView& view, const std::vector<RowIndex>& pods);

}  // namespace alicorn::api
