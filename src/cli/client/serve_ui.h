#pragma once

#include "cli/client/options.h"

namespace alicorn::cli {

class Terminal;

// Serves the web UI on loopback until SIGINT or SIGTERM, and asks the scheduler as the kubeconfig's user.
OrError<void> serve_ui(const ClientOptions& options, Terminal& out);

}  // namespace alicorn::cli
