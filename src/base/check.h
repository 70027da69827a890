#pragma once

#include <string_view>

namespace alicorn {

// Where a broken invariant is reported before the abort. At first that is standard error.
void report_broken_invariants_to(void (*write)(std::string_view line));

[[noreturn]] void invariant_broken(std::string_view what, const char* file, int line);

// Aborts on a bug of our own. Bad input is an error value, and never comes here.
inline void check(bool holds, std::string_view what, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (!holds) invariant_broken(what, file, line);
}

}  // namespace alicorn
