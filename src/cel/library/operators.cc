#include <array>
#include <compare>
#include <limits>
#include <utility>

#include "cel/compare.h"
#include "cel/library/libraries.h"
#include "cel/members.h"
#include "cel/text.h"

namespace alicorn::cel {
namespace {

Value integer_overflow() { return Value::error("integer overflow"); }

template <typename Integer>
Value calculate_integers(char symbol, Integer a, Integer b, Value (*make)(Integer)) {
  Integer result = 0;
  switch (symbol) {
    case '+': return __builtin_add_overflow(a, b, &result) ? integer_overflow() : make(result);
    case '-': return __builtin_sub_overflow(a, b, &result) ? integer_overflow() : make(result);
    case '*': return __builtin_mul_overflow(a, b, &result) ? integer_overflow() : make(result);
    default:
      if (b == 0) return Value::error("division by zero");
      if (a == std::numeric_limits<Integer>::min() && std::cmp_equal(b, -1)) return integer_overflow();
      return make(symbol == '/' ? a / b : a % b);
  }
}

Value calculate(char symbol, const Value& a, const Value& b) {
  if (!a.is_number() || a.kind() != b.kind() || (a.is(Kind::Double) && symbol == '%')) {
    return no_overload({&symbol, 1}, std::array{a, b});
  }
  if (a.is(Kind::Int)) return calculate_integers(symbol, a.as_int(), b.as_int(), Value::of_int);
  if (a.is(Kind::Uint)) return calculate_integers(symbol, a.as_uint(), b.as_uint(), Value::of_uint);
  switch (symbol) {
    case '+': return Value::of_double(a.as_double() + b.as_double());
    case '-': return Value::of_double(a.as_double() - b.as_double());
    case '*': return Value::of_double(a.as_double() * b.as_double());
    default: return Value::of_double(a.as_double() / b.as_double());
  }
}

template <char Symbol>
Value arithmetic(Arguments in, Budget&) {
  return calculate(Symbol, in[0], in[1]);
}

Value negate_int(Arguments in, Budget&) { return calculate('-', Value::of_int(0), in[0]); }
Value negate_double(Arguments in, Budget&) { return Value::of_double(-in[0].as_double()); }
Value negate_bool(Arguments in, Budget&) { return Value::of_bool(!in[0].as_bool()); }

Value concatenate_strings(Arguments in, Budget&) { return Value::of_string(in[0].text() + in[1].text()); }
Value concatenate_bytes(Arguments in, Budget&) { return Value::of_bytes(in[0].text() + in[1].text()); }

Value concatenate_lists(Arguments in, Budget& budget) {
  if (!budget.spend(in[0].items().size() + in[1].items().size())) return out_of_steps();
  std::vector<Value> items = in[0].items();
  items.insert(items.end(), in[1].items().begin(), in[1].items().end());
  return Value::of_list(std::move(items));
}

Value are_equal(Arguments in, Budget& budget) {
  const Equality found = equality(in[0], in[1], budget);
  return found == Equality::Mismatch ? no_overload("==", in) : Value::of_bool(found == Equality::Equal);
}

Value are_unequal(Arguments in, Budget& budget) {
  return Value::of_bool(equality(in[0], in[1], budget) != Equality::Equal);
}

template <bool (*Holds)(std::partial_ordering) noexcept>
Value are_in_order(Arguments in, Budget&) {
  const std::partial_ordering order = order_of(in[0], in[1]);
  if (order != std::partial_ordering::unordered) return Value::of_bool(Holds(order));
  return unordered(in[0], in[1]);
}

Value is_in_list(Arguments in, Budget& budget) { return Value::of_bool(is_among(in[0], in[1].items(), budget)); }
Value is_in_map(Arguments in, Budget& budget) {
  return Value::of_bool(find_entry(in[1].map(), in[0], budget) != nullptr);
}

Value size_of_string(Arguments in, Budget&) {
  return Value::of_int(static_cast<std::int64_t>(count_characters(in[0].text())));
}
Value size_of_bytes(Arguments in, Budget&) { return Value::of_int(std::ssize(in[0].text())); }
Value size_of_list(Arguments in, Budget&) { return Value::of_int(std::ssize(in[0].items())); }
Value size_of_map(Arguments in, Budget&) { return Value::of_int(std::ssize(in[0].map().entries)); }

}  // namespace

Value add_numbers(const Value& a, const Value& b) { return calculate('+', a, b); }

Library operator_library() {
  using enum Kind;
  using enum Style;
  static constexpr auto kOverloads = std::to_array<Overload>({
      {"+", Global, {String, String}, concatenate_strings},
      {"+", Global, {Bytes, Bytes}, concatenate_bytes},
      {"+", Global, {List, List}, concatenate_lists},
      {"+", Global, {Any, Any}, arithmetic<'+'>},
      {"-", Global, {Any, Any}, arithmetic<'-'>},
      {"*", Global, {Any, Any}, arithmetic<'*'>},
      {"/", Global, {Any, Any}, arithmetic<'/'>},
      {"%", Global, {Any, Any}, arithmetic<'%'>},
      {"-", Global, {Int}, negate_int},
      {"-", Global, {Double}, negate_double},
      {"!", Global, {Bool}, negate_bool},
      {"==", Global, {Any, Any}, are_equal},
      {"!=", Global, {Any, Any}, are_unequal},
      {"<", Global, {Any, Any}, are_in_order<std::is_lt>},
      {"<=", Global, {Any, Any}, are_in_order<std::is_lteq>},
      {">", Global, {Any, Any}, are_in_order<std::is_gt>},
      {">=", Global, {Any, Any}, are_in_order<std::is_gteq>},
      {"in", Global, {Any, List}, is_in_list},
      {"in", Global, {Any, Map}, is_in_map},
      {"size", Either, {String}, size_of_string},
      {"size", Either, {Bytes}, size_of_bytes},
      {"size", Either, {List}, size_of_list},
      {"size", Either, {Map}, size_of_map},
  });
  return kOverloads;
}

}  // namespace alicorn::cel
