#pragma once

#include <cstddef>
#include <cstdint>

// The limits on one selector.
namespace alicorn::cel::limits {

constexpr std::size_t kExpressionBytes = std::size_t{10} * 1024;
// Brackets, calls and operators inside each other. A chain of && or of || is one level.
constexpr int kExpressionDepth = 250;
// Lists, maps and optionals inside each other.
constexpr int kValueDepth = 250;

// A step is one operation, one element of a list or a map, or this much text.
constexpr std::size_t kBytesPerStep = 16;

// Of one compiled regular expression, with its caches.
constexpr std::size_t kRegexBytes = std::size_t{128} * 1024;
// To compile all of a selector's literal regular expressions, which bounds their memory too.
constexpr std::uint64_t kLiteralRegexSteps = 1'000'000;

// The magnitude of a quantity is below 10 to this power.
constexpr int kQuantityDigits = 28;

}  // namespace alicorn::cel::limits
