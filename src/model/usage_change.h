#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "base/resource_map.h"
#include "base/time.h"

namespace alicorn {

// Whom usage is charged to.
struct UsageOwner {
  std::string queue;
  std::string namespace_name;
  std::string user;

  auto operator<=>(const UsageOwner&) const = default;
};

// Equal pods have begun to hold room, or have stopped. A resize is a stop and a beginning.
struct UsageChange {
  UsageOwner owner;
  ResourceMap size;
  bool placeholder = false;
  Instant from;            // For a pod that is found running, this is in the past.
  Instant until = kNever;  // kNever for a beginning.
  Instant created;         // Of the pods' application.
  std::int64_t pods = 1;
};

struct UsageChanges {
  std::vector<UsageChange> changes;
  bool synced = false;
  bool standing_by = false;
};

}  // namespace alicorn
