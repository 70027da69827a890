#include "cli/command.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "daemon/logging.h"

namespace alicorn::cli {

int fail(std::string_view message) {
  flush_log();  // The error must be the last line.
  fmt::print(stderr, "alicorn: {}\n", message);
  return EXIT_FAILURE;
}

int fail_in_log(std::string_view message) {
  end_log_with(fmt::format("alicorn: {}\n", message));
  return EXIT_FAILURE;
}

}  // namespace alicorn::cli
