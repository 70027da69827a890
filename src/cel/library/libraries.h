#pragma once

#include <span>
#include <string_view>

#include "cel/functions.h"

namespace alicorn::cel {

using Library = std::span<const Overload>;

Library conversion_library();
Library list_library();
Library operator_library();
Library optional_library();
Library quantity_library();
Library regex_library();
Library semver_library();
Library string_library();

// What the libraries share with each other, the macros and the device. Each may give an error.
Value add_numbers(const Value& a, const Value& b);
Value sorted_by(std::span<const Value> items, std::span<const Value> keys, Budget& budget);
Value quantity_value(std::string_view text);
Value semver_value(std::string_view text);

}  // namespace alicorn::cel
