#pragma once

#include "cli/command.h"

namespace alicorn::cli {

Action declare_webhook(CLI::App& command);

}  // namespace alicorn::cli
