#pragma once

#include <chrono>
#include <vector>

#include "engine/gangs/member_choice.h"
#include "engine/state/application.h"
#include "engine/state/group_objects.h"

namespace alicorn::engine {

// Controllers create a stage's pods in a burst. Only after this long without a new one is a stage taken to be complete.
constexpr Duration kStageQuiet = std::chrono::seconds(3);

struct WaitingMinimum {
  std::vector<Pod*> members;  // Most needed first. Empty if none may be placed yet, or none need be.
  bool finishes_group = false;
  Instant changes_at = kNever;  // Even if nothing else does.
};

// Which of a pod group's waiting members are to be placed together now.
WaitingMinimum waiting_minimum_of(const Application& application, const GroupProgress& progress, MemberChoice& choice,
                                  Instant now);

}  // namespace alicorn::engine
