#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace alicorn::codec {

// Compares the parts of one pod with their limits, and remembers the first that is past its limit.
class LimitCheck {
 public:
  // Each returns whether the part is within its limit. `what` is a plural for a count, and a subject for a text.
  bool count(std::size_t found, std::size_t most, std::string_view what);
  bool length(std::size_t bytes, std::size_t most, std::string_view what);

  // As much of the text as its limit allows.
  std::string_view cut(std::string_view text, std::size_t most, std::string_view what);

  // A sentence for the pod's owner. Empty if all was within its limits.
  std::string take_refusal() { return std::move(refusal_); }

 private:
  std::string refusal_;
};

}  // namespace alicorn::codec
