#include "cli/client/commands.h"

#include <cstdlib>

#include "base/escape_controls.h"
#include "cli/client/terminal.h"
#include "cli/command.h"

namespace alicorn::cli {

int run_client_command(ClientCommand command, const ClientOptions& options) {
  Terminal out;
  OrError<void> outcome = command(options, out);
  if (outcome) outcome = out.outcome();
  return outcome ? EXIT_SUCCESS : fail(escape_controls(outcome.error()));
}

}  // namespace alicorn::cli
