#include "cli/command_line.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "cli/command.h"
#include "cli/demo.h"
#include "cli/run.h"
#include "cli/validate.h"
#include "daemon/logging.h"

namespace alicorn::cli {
namespace {

struct Subcommand {
  const char* name;
  Declare declare;
};

constexpr std::array kSubcommands = {
    Subcommand{"run", declare_run},
    Subcommand{"demo", declare_demo},
    Subcommand{"validate", declare_validate},
};

constexpr int kUsageError = 2;

constexpr const char* kOverviewExamples = R"(Examples:
  alicorn demo                      Watch it schedule a simulated cluster
  alicorn run --kubeconfig FILE     Schedule a real one
  alicorn validate queues.yaml      Check a queue file before applying it
  alicorn run --help                See a command's options)";

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  CLI::App app("Alicorn is a multi-tenant batch scheduler for Kubernetes.", "alicorn");
  app.set_version_flag("--version", "alicorn " ALICORN_VERSION);
  app.require_subcommand(0, 1);
  std::map<const CLI::App*, Action> actions;
  for (const auto& [name, declare] : kSubcommands) {
    CLI::App* command = app.add_subcommand(name);
    actions[command] = declare(*command);
  }
  app.footer(kOverviewExamples);  // Only now, or the sub-commands would inherit it.

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == EXIT_SUCCESS ? EXIT_SUCCESS : kUsageError;
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return kUsageError;
  }
  start_logging();
  return actions.at(app.get_subcommands().front())();
}

}  // namespace alicorn::cli
