#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string_view>
#include <utility>

#include "model/application_state.h"

namespace alicorn::api {

// The application states that are not final, with their labels.
constexpr std::array<std::pair<ApplicationState, std::string_view>, 6> kLiveStates = {{
    {ApplicationState::New, "new"},
    {ApplicationState::Accepted, "accepted"},
    {ApplicationState::Running, "running"},
    {ApplicationState::Resuming, "resuming"},
    {ApplicationState::Failing, "failing"},
    {ApplicationState::Completing, "completing"},
}};

inline std::size_t count_in(const std::map<ApplicationState, std::size_t>& counts, ApplicationState state) {
  const auto found = counts.find(state);
  return found == counts.end() ? 0 : found->second;
}

}  // namespace alicorn::api
