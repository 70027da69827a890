#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/sorted_map.h"
#include "base/time.h"

// What the engine learns over time, and no Kubernetes object shows.
namespace alicorn {

// How long the latest jobs of one kind have run.
struct RecentRuns {
  std::string namespace_name;
  std::string user;
  std::string kind;            // Empty for the user's jobs of any kind.
  std::vector<Duration> runs;  // One or two, the latest last.
  bool outstayed = false;      // The latest that had a limit ran past it.
  Instant last_end;
  std::size_t latest_job = 0;  // A hash, since the pods of one job are one run. It is not stored.

  bool operator==(const RecentRuns&) const = default;
};

// What a queue's subtree, or one user in a leaf, has used, with each second weighted by its age.
struct DecayedUse {
  std::string queue;
  std::string user;                    // Empty for the whole queue.
  SortedMap<double> resource_seconds;  // In the resources' own units: millicores, bytes.

  bool operator==(const DecayedUse&) const = default;
};

struct History {
  Instant as_of;
  std::vector<RecentRuns> runs;  // The most recent first, so a list that is cut short loses what matters least.
  std::vector<DecayedUse> use;   // Only of queues with a half-life.

  bool operator==(const History&) const = default;
};

}  // namespace alicorn
