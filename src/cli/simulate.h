#pragma once

#include "cli/command.h"

namespace alicorn::cli {

Action declare_simulate(CLI::App& command);

}  // namespace alicorn::cli
