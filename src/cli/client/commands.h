#pragma once

#include <string_view>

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

// Sets the filter for the KIND/NAME of `events --for`.
OrError<void> narrow_events_to(std::string_view object, ClientOptions& options);

}  // namespace alicorn::cli
