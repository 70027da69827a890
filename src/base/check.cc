#include "base/check.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace alicorn {
namespace {

void (*write_broken_invariant)(std::string_view) = [](std::string_view line) { fmt::print(stderr, "{}", line); };

}  // namespace

void report_broken_invariants_to(void (*write)(std::string_view line)) { write_broken_invariant = write; }

void invariant_broken(std::string_view what, const char* file, int line) {
  write_broken_invariant(fmt::format("{}:{}: broken invariant: {}\n", file, line, what));
  std::abort();
}

void wrong_value(std::string_view what, std::int64_t actual, std::string_view should_be, std::int64_t expected,
                 const char* file, int line) {
  invariant_broken(fmt::format("{} is {}, and {} {}", what, actual, should_be, expected), file, line);
}

}  // namespace alicorn
