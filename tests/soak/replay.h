#pragma once

#include <optional>
#include <string>

#include "harness/random/shrink.h"
#include "soak/sandbox.h"

namespace alicorn::test {

struct Replay {
  Lines transcript;  // The commands up to any that failed, each with the engine's answer.
  std::optional<std::string> failure;
};

// Plays the commands among the lines. One whose write or pod is not there is left out.
Replay replay(Sandbox& sandbox, const Lines& lines, Sandbox::Errors errors);

// The shortest commands that can be found to break the same law.
Lines shrink_failure(Sandbox& sandbox, const Lines& lines, const std::string& failure);

// A failure's text without its names and numbers.
std::string law_of(const std::string& failure);

}  // namespace alicorn::test
