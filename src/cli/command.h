#pragma once

#include <functional>
#include <string_view>

namespace CLI {
class App;
}

namespace alicorn::cli {

// Carries out a sub-command with the options that were parsed, and returns the exit code.
using Action = std::function<int()>;

// Each sub-command's file has one such function, listed in command_line.cc. It gives `command` its description,
// options and examples. The options' variables must live as long as the action: share them through a pointer.
using Declare = Action (*)(CLI::App& command);

// Prints "alicorn: <message>" to standard error, and returns the exit code of a failure.
int fail(std::string_view message);
// Like fail(), but for a server, which must not wait for the reader of its log.
int fail_in_log(std::string_view message);

}  // namespace alicorn::cli
