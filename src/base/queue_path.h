#pragma once

#include <string_view>

namespace alicorn {

// Whether the queue with this path is the ancestor, or lies below it.
constexpr bool is_path_within(std::string_view path, std::string_view ancestor) {
  return path.starts_with(ancestor) && (path.size() == ancestor.size() || path[ancestor.size()] == '.');
}

}  // namespace alicorn
