#pragma once

#include "cli/command.h"

// The commands that ask a running scheduler, or its cluster.
namespace alicorn::cli {

Action declare_explain(CLI::App& command);
Action declare_queues(CLI::App& command);
Action declare_apps(CLI::App& command);
Action declare_nodes(CLI::App& command);
Action declare_usage(CLI::App& command);
Action declare_events(CLI::App& command);
Action declare_ui(CLI::App& command);
Action declare_compare(CLI::App& command);
Action declare_plan(CLI::App& command);
Action declare_snapshot(CLI::App& command);

}  // namespace alicorn::cli
