#pragma once

#include <concepts>

namespace alicorn {

// Joins lambdas into one visitor for std::visit.
template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

// For one case of a visitor that serves several alternatives: `[](const OneOf<A, B> auto&) {…}`.
template <typename Type, typename... Alternatives>
concept OneOf = (std::same_as<Type, Alternatives> || ...);

}  // namespace alicorn
