#pragma once

#include <vector>

#include "api/browse/browse_request.h"

namespace alicorn::api::browse {

// The nodes that the request's search finds, by name. Each word must be one of:
// - a label as key=value, with the whole value, and with or without the key's prefix;
// - the whole name, namespace/name or application of a pod that the node runs or is held for;
// - a part of the node's name, of a label or of its state.
std::vector<RowIndex> nodes_found(BrowseRequest& request);

// Where the pods of the application in the parameter `application` are. Both are in ascending order.
struct ApplicationNodes {
  std::vector<RowIndex> running;
  std::vector<RowIndex> held;  // By its nominations or its placeholders.

  bool contains(RowIndex node) const;
};
ApplicationNodes nodes_of_application(const BrowseRequest& request);

}  // namespace alicorn::api::browse
