#pragma once

#include "cli/command.h"

namespace alicorn::cli {

Action declare_completion(CLI::App& command);

}  // namespace alicorn::cli
