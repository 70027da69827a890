#pragma once

#include <cstddef>

namespace alicorn {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;

// This limit also applies after gunzip, and with every alias expanded.
constexpr std::size_t kMaxFileBytes = 8 * kMebibyte;
// The size of a file with properties copied down to every queue, and a limit's resources to each of its names.
constexpr std::size_t kMaxInheritedBytes = 128 * kMebibyte;
// The size of all filters' regular expressions together, in RE2 instructions. A typical one has a few dozen.
constexpr std::size_t kMaxExpressionSize = 1'000'000;

// The deepest nesting of queues, and of parent rules.
constexpr int kMaxLevels = 64;
// Each level of queues takes a list and a mapping, and there are a few more around and inside them.
constexpr int kMaxYamlDepth = 2 * kMaxLevels + 12;

}  // namespace alicorn
