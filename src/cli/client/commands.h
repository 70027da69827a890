#pragma once

#include <string>

#include "cli/client/options.h"

namespace alicorn::cli {

class Terminal;

using ClientCommand = OrError<void> (*)(const ClientOptions& options, Terminal& out);

// Runs the command, prints its error if it has one, and returns the exit code.
int run_client_command(ClientCommand command, const ClientOptions& options);

OrError<void> show_explanation(const ClientOptions& options, Terminal& out);
OrError<void> show_queues(const ClientOptions& options, Terminal& out);
OrError<void> show_applications(const ClientOptions& options, Terminal& out);
OrError<void> show_nodes(const ClientOptions& options, Terminal& out);
OrError<void> show_usage(const ClientOptions& options, Terminal& out);
OrError<void> show_events(const ClientOptions& options, Terminal& out);

// Strips the prefix "pod/", with which kubectl prints a pod's name.
std::string pod_name_in(const std::string& argument);

}  // namespace alicorn::cli
