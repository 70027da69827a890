#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "json/json.h"

namespace alicorn::codec {

// These read a pod or a Job, which declare a limit in the same places.

// The shortest of its limits. Each that cannot be read adds a warning.
std::optional<Duration> run_limit_of(Json metadata, Json spec, std::vector<std::string>& warnings);
// Only the one that Kubernetes enforces.
std::optional<Duration> active_deadline_of(Json spec);

}  // namespace alicorn::codec
