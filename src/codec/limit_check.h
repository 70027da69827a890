#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace alicorn::codec {

// Compares the parts of one pod with their limits, and remembers the first that is past its limit.
class LimitCheck {
 public:
  // Each returns whether the part is within its limit. `what` names the part in the refusal: a plural noun for count(),
  // and the subject of a sentence for length().
  bool count(std::size_t found, std::size_t most, std::string_view what);
  bool length(std::size_t bytes, std::size_t most, std::string_view what);

  // Returns as much of the text as its limit allows.
  std::string_view cut(std::string_view text, std::size_t most, std::string_view what);

  // For a part that is malformed.
  void refuse(std::string why) {
    if (refusal_.empty()) refusal_ = std::move(why);
  }

  // Returns a sentence for the pod's owner, or an empty string if every part was within its limit.
  std::string take_refusal() { return std::move(refusal_); }

 private:
  std::string refusal_;
};

}  // namespace alicorn::codec
