#include "cli/command.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "daemon/logging.h"

namespace alicorn::cli {

int fail(std::string_view message) {
  flush_log();  // The error is the last word.
  fmt::print(stderr, "alicorn: {}\n", message);
  return EXIT_FAILURE;
}

}  // namespace alicorn::cli
