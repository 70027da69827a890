#pragma once

#include "cli/command.h"

namespace alicorn::cli {

Action declare_demo(CLI::App& command);

}  // namespace alicorn::cli
