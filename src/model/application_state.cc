#include "model/application_state.h"

#include <utility>

namespace alicorn {

std::string_view name_of(ApplicationState state) {
  switch (state) {
    case ApplicationState::New: return "New";
    case ApplicationState::Accepted: return "Accepted";
    case ApplicationState::Resuming: return "Resuming";
    case ApplicationState::Failing: return "Failing";
    case ApplicationState::Running: return "Running";
    case ApplicationState::Completing: return "Completing";
    case ApplicationState::Completed: return "Completed";
    case ApplicationState::Failed: return "Failed";
    case ApplicationState::Rejected: return "Rejected";
  }
  std::unreachable();
}

}  // namespace alicorn
