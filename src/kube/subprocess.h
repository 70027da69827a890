#pragma once

#include <expected>
#include <stop_token>
#include <string>
#include <vector>

#include "base/time.h"
#include "kube/access.h"

namespace alicorn::kube {

struct Subprocess {
  std::string program;  // Looked up in PATH unless it has a slash. No shell is involved.
  std::vector<std::string> args;
  NameValues env;  // Added to our own environment.
  Duration timeout;
  bool in_foreground = false;  // The program writes to our standard error, and gets the terminal's Ctrl-C.
  bool shares_input = false;   // The program reads our standard input.
};

struct SubprocessError {
  std::string cause;  // Completes the sentence "The program ...".
  bool started = true;
};

// Runs the program to its end, and returns what it printed. On a time-out or a stop, kills it and its children.
std::expected<std::string, SubprocessError> run_subprocess(const Subprocess& subprocess, const std::stop_token& stop);

}  // namespace alicorn::kube
