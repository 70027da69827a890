#include <fmt/format.h>

#include <array>

#include "cel/library/libraries.h"
#include "cel/limits.h"
#include "cel/quantity.h"
#include "cel/text.h"

namespace alicorn::cel {
namespace {

Value quantity_too_large() {
  return Value::error(fmt::format("a quantity must be smaller than 1e{}", limits::kQuantityDigits));
}

std::int64_t sign_of(absl::int128 number) { return (number > 0 ? 1 : 0) - (number < 0 ? 1 : 0); }
std::int64_t quantity_order(Arguments in) { return sign_of(in[0].quantity().nanos - in[1].quantity().nanos); }
Quantity second_quantity(Arguments in) {
  return in[1].is(Kind::Int) ? whole_quantity(in[1].as_int()) : in[1].quantity();
}

Value quantity_plus(const Value& first, const Quantity& second) {
  const auto sum = sum_of(first.quantity(), second);
  return sum ? Value::of_quantity(*sum) : quantity_too_large();
}

Value string_to_quantity(Arguments in, Budget&) { return quantity_value(in[0].text()); }

Value is_quantity(Arguments in, Budget&) {
  const auto quantity = read_quantity(in[0].text());
  return Value::of_bool(quantity || quantity.error() == QuantityError::TooLarge);
}

Value quantity_sign(Arguments in, Budget&) { return Value::of_int(sign_of(in[0].quantity().nanos)); }
Value compare_quantities(Arguments in, Budget&) { return Value::of_int(quantity_order(in)); }
Value quantity_is_greater(Arguments in, Budget&) { return Value::of_bool(quantity_order(in) > 0); }
Value quantity_is_less(Arguments in, Budget&) { return Value::of_bool(quantity_order(in) < 0); }
Value add_to_quantity(Arguments in, Budget&) { return quantity_plus(in[0], second_quantity(in)); }
Value subtract_from_quantity(Arguments in, Budget&) { return quantity_plus(in[0], negated(second_quantity(in))); }
Value quantity_is_integer(Arguments in, Budget&) { return Value::of_bool(as_integer(in[0].quantity()).has_value()); }
Value quantity_to_double(Arguments in, Budget&) { return Value::of_double(as_double(in[0].quantity())); }

Value quantity_to_int(Arguments in, Budget&) {
  const auto integer = as_integer(in[0].quantity());
  return integer ? Value::of_int(*integer) : Value::error("the quantity is not an integer");
}

}  // namespace

Value quantity_value(std::string_view text) {
  const auto quantity = read_quantity(text);
  if (quantity) return Value::of_quantity(*quantity);
  if (quantity.error() == QuantityError::TooLarge) return quantity_too_large();
  return Value::error(fmt::format("{} is not a quantity", excerpt(text)));
}

Library quantity_library() {
  using enum Kind;
  using enum Style;
  static constexpr auto kOverloads = std::to_array<Overload>({
      {"quantity", Global, {String}, string_to_quantity},
      {"isQuantity", Global, {String}, is_quantity},
      {"sign", Global, {Quantity}, quantity_sign},
      {"compareTo", Method, {Quantity, Quantity}, compare_quantities},
      {"isGreaterThan", Method, {Quantity, Quantity}, quantity_is_greater},
      {"isLessThan", Method, {Quantity, Quantity}, quantity_is_less},
      {"add", Method, {Quantity, Quantity}, add_to_quantity},
      {"add", Method, {Quantity, Int}, add_to_quantity},
      {"sub", Method, {Quantity, Quantity}, subtract_from_quantity},
      {"sub", Method, {Quantity, Int}, subtract_from_quantity},
      {"isInteger", Method, {Quantity}, quantity_is_integer},
      {"asInteger", Method, {Quantity}, quantity_to_int},
      {"asApproximateFloat", Method, {Quantity}, quantity_to_double},
  });
  return kOverloads;
}

}  // namespace alicorn::cel
