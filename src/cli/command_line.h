#pragma once

namespace alicorn::cli {

// Runs the sub-command that the arguments name. Returns the exit code, which is 2 if the arguments are invalid.
int run_command_line(int argc, const char* const* argv);

}  // namespace alicorn::cli
