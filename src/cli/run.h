#pragma once

#include "cli/command.h"

namespace alicorn::cli {

Action declare_run(CLI::App& command);

}  // namespace alicorn::cli
