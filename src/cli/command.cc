#include "cli/command.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace alicorn::cli {

int fail(std::string_view message) {
  fmt::print(stderr, "alicorn: {}\n", message);
  return EXIT_FAILURE;
}

}  // namespace alicorn::cli
