#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/resource_map.h"
#include "base/shared.h"
#include "base/time.h"
#include "model/topology.h"

namespace alicorn {

// Members of one size, which may not exist yet.
struct TaskGroupSpec {
  std::string name;
  std::int64_t members = 0;  // The least that must have room. It may be 0.
  ResourceMap size;          // Of one member: all positive, and with pods: 1.

  Shared<TopologyRequest> topology;  // As its annotations ask.

  // For its placeholder pods, as the owner wrote them.
  StringMap labels;
  StringMap annotations;
  StringMap quantities;   // By Kubernetes' names.
  std::string placement;  // A JSON object: nodeSelector, tolerations, affinity and topologySpreadConstraints.
};

// What becomes of a gang that does not get all its room in time: its pods run as ordinary ones, or they fail.
enum class GangStyle : std::uint8_t { Soft, Hard };

// The room that an application needs before any of its pods may run.
struct GangSpec {
  std::vector<TaskGroupSpec> groups;  // With distinct names.
  std::int64_t members = 0;           // Of all groups. Never 0.
  ResourceMap total;
  Duration timeout = std::chrono::minutes(15);
  GangStyle style = GangStyle::Soft;
  std::string annotation;  // The task groups as they were written, which each placeholder repeats.
};

enum class GangPhase : std::uint8_t {
  Forming,   // Placeholders gather its room, and its real pods wait.
  Formed,    // Members take over the placeholders.
  Resuming,  // It did not form in time. Its pods run once the placeholders have gone.
  Failing,   // Likewise, but its pods have been failed.
  Over,      // It holds no room any more.
};

}  // namespace alicorn
