#include "cli/command_line.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>

#include "cli/client_commands.h"
#include "cli/command.h"
#include "cli/completion.h"
#include "cli/demo.h"
#include "cli/run.h"
#include "cli/simulate.h"
#include "cli/validate.h"
#include "cli/webhook.h"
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
    Subcommand{"plan", declare_plan},
    Subcommand{"snapshot", declare_snapshot},
    Subcommand{"simulate", declare_simulate},
    Subcommand{"explain", declare_explain},
    Subcommand{"queues", declare_queues},
    Subcommand{"apps", declare_apps},
    Subcommand{"nodes", declare_nodes},
    Subcommand{"usage", declare_usage},
    Subcommand{"events", declare_events},
    Subcommand{"ui", declare_ui},
    Subcommand{"compare", declare_compare},
    Subcommand{"completion", declare_completion},
    Subcommand{"webhook", declare_webhook},
};

constexpr int kUsageError = 2;

constexpr const char* kOverviewExamples = R"(Examples:
  alicorn demo                      Watch it schedule a simulated cluster
  alicorn run --kubeconfig FILE     Schedule a real one
  alicorn validate queues.yaml      Check a queue file before applying it
  alicorn plan queues.yaml          See what it would do to the cluster
  alicorn explain -n ml train-0     Ask why a pod is pending
  alicorn queues                    See how full the queues are
  alicorn ui                        See the same in a browser
  alicorn run --help                See a command's options)";

bool is_kubectl_plugin(std::string_view program) { return program.substr(program.rfind('/') + 1) == "kubectl-alicorn"; }

void set_footer_as_plugin(CLI::App& command) {
  command.footer(absl::StrReplaceAll(command.get_footer(), {{" alicorn ", " kubectl alicorn "}}));
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  const bool plugin = argc > 0 && is_kubectl_plugin(argv[0]);
  CLI::App app("Alicorn is a multi-tenant batch scheduler for Kubernetes.", plugin ? "kubectl alicorn" : "alicorn");
  app.set_version_flag("--version", "alicorn " ALICORN_VERSION);
  app.require_subcommand(0, 1);
  std::map<const CLI::App*, Action> actions;
  for (const auto& [name, declare] : kSubcommands) {
    CLI::App* command = app.add_subcommand(name);
    actions[command] = declare(*command);
    if (plugin) set_footer_as_plugin(*command);
  }
  app.footer(kOverviewExamples);  // Set last, or the sub-commands would inherit it.
  if (plugin) set_footer_as_plugin(app);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == EXIT_SUCCESS) return EXIT_SUCCESS;
    return app.got_subcommand("plan") ? EXIT_FAILURE : kUsageError;  // `plan` uses the code 2 to report changes.
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return kUsageError;
  }
  start_logging();
  const int status = actions.at(app.get_subcommands().front())();
  flush_log();
  return status;
}

}  // namespace alicorn::cli
