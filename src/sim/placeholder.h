#pragma once

#include <string>

#include "base/time.h"
#include "model/effects.h"
#include "model/pod.h"

namespace alicorn::sim {

// The pod that the API server would store for this write, as the watch would report it.
PodSpec stored_placeholder(const CreatePlaceholder& create, std::string uid, Instant now);

}  // namespace alicorn::sim
