#include "model/view.h"

#include <utility>

namespace alicorn {

std::string_view name_of(PodGroupPhase phase) {
  switch (phase) {
    case PodGroupPhase::Invalid: return "Invalid";
    case PodGroupPhase::Incomplete: return "Incomplete";
    case PodGroupPhase::Waiting: return "Waiting";
    case PodGroupPhase::Starting: return "Starting";
    case PodGroupPhase::Running: return "Running";
    case PodGroupPhase::Degraded: return "Degraded";
    case PodGroupPhase::Ended: return "Ended";
  }
  std::unreachable();
}

}  // namespace alicorn
