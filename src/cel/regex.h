#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "cel/budget.h"
#include "cel/value.h"

namespace re2 {
class RE2;
}

namespace alicorn::cel {

// A regular expression that pays for its worst case, so that the steps do not depend on what RE2 has cached.
class Regex {
 public:
  explicit Regex(std::shared_ptr<const re2::RE2> compiled) : compiled_(std::move(compiled)) {}

  // A Regex or an error.
  static Value compile(std::string_view pattern, Budget& budget);

  bool occurs_in(std::string_view text, Budget& budget) const;

  // The first match that starts at `offset` or later, as a part of `text`.
  std::optional<std::string_view> find(std::string_view text, std::size_t offset, Budget& budget) const;

 private:
  bool pay_to_search(std::size_t bytes, Budget& budget) const;

  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace alicorn::cel
