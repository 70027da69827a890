#pragma once

#include <string>

#include "cli/client/options.h"

namespace alicorn::cli {

class Terminal;

// Lists all that the scheduler reads. It sends nothing but GET requests.
OrError<std::string> take_snapshot(const ClientOptions& options);

OrError<void> show_snapshot(const ClientOptions& options, Terminal& out);

}  // namespace alicorn::cli
