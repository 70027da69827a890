#pragma once

#include "cli/command.h"

namespace alicorn::cli {

Action declare_validate(CLI::App& command);

}  // namespace alicorn::cli
