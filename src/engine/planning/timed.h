#pragma once

#include "model/probe.h"

namespace alicorn::engine {

// Runs the work between the probe's two calls. Its result says, as a bool, whether it was fruitful.
template <typename Work>
auto timed(Probe* probe, Probe::Part part, Work work) {
  if (probe != nullptr) probe->begin(part);
  auto result = work();
  if (probe != nullptr) probe->end(part, static_cast<bool>(result));
  return result;
}

}  // namespace alicorn::engine
