#pragma once

#include <string>
#include <vector>

#include "engine/state/state.h"
#include "model/cause.h"

// Our pods that wait outside any application. They count in no quota, and have no place in the scheduling order.
namespace alicorn::engine {

// Those that will be one application's.
struct UnadmittedPods {
  std::string id;                             // No other application has it, live or among these.
  const Application* application = nullptr;   // The live one that they name, if there is one.
  const ApplicationRow* rejection = nullptr;  // Only without a live one.
  std::string queue;                          // Where the placement rules would put them now. Empty if unknown.
  std::vector<Pod*> pods;                     // Oldest first.
};

// In the order of their oldest pods. It leaves out placeholders, and pods that are being failed.
std::vector<UnadmittedPods> unadmitted_by_application(State& state);

Cause cause_of_unadmitted(const Pod& pod);
std::string why_unadmitted(const Pod& pod, State& state);

}  // namespace alicorn::engine
