#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace alicorn::test {

// The engine has broken a law. The text is "LAW: DETAIL", and two failures are of one kind if their law is the same.
class Violation : public std::logic_error {
 public:
  Violation(std::string_view law, std::string_view detail)
      : std::logic_error(std::string(law).append(detail.empty() ? "" : ": ").append(detail)) {}
};

// `otherwise` says what went wrong, without a colon or a name.
inline void require(bool holds, std::string_view otherwise, std::string_view detail = "") {
  if (!holds) throw Violation(otherwise, detail);
}

}  // namespace alicorn::test
