#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace alicorn {

// Where a broken invariant is reported before the abort. At first that is standard error.
void report_broken_invariants_to(void (*write)(std::string_view line));

[[noreturn]] void invariant_broken(std::string_view what, const char* file, int line);

// Aborts on a bug of our own. Bad input is an error value, and never comes here.
inline void check(bool holds, std::string_view what, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (!holds) invariant_broken(what, file, line);
}

[[noreturn]] void wrong_value(std::string_view what, std::int64_t actual, std::string_view should_be,
                              std::int64_t expected, const char* file, int line);

// The same for two counts or enumerators, both of which it reports.
template <typename Value>
void check_equal(Value actual, std::type_identity_t<Value> expected, std::string_view what,
                 const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (actual == expected) return;
  wrong_value(what, static_cast<std::int64_t>(actual), "should be", static_cast<std::int64_t>(expected), file, line);
}

inline void check_at_most(std::int64_t actual, std::int64_t most, std::string_view what,
                          const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (actual > most) wrong_value(what, actual, "should be at most", most, file, line);
}

}  // namespace alicorn
