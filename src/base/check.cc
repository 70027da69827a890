#include "base/check.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace alicorn {

void invariant_broken(std::string_view what, const char* file, int line) {
  fmt::print(stderr, "{}:{}: broken invariant: {}\n", file, line, what);
  std::abort();
}

}  // namespace alicorn
