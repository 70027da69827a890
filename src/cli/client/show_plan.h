#pragma once

#include <string>

#include "cli/client/options.h"

namespace alicorn::cli {

struct PlanOptions {
  std::string file;
  std::string snapshot;
  std::string current;
  bool in_full = false;
  bool detailed_exit_code = false;
  ClientOptions client;
};

// Prints the plan or an error, and returns the exit code.
int show_plan(const PlanOptions& options);

}  // namespace alicorn::cli
