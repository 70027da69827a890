#include <array>
#include <utility>
#include <vector>

#include "cel/library/libraries.h"

namespace alicorn::cel {
namespace {

bool is_zero_value(const Value& value) {
  if (value.is_number()) return value.number_as<double>() == 0;
  if (value.is_text()) return value.text().empty();
  if (value.is(Kind::Bool)) return !value.as_bool();
  if (value.is(Kind::List)) return value.items().empty();
  if (value.is(Kind::Map)) return value.map().entries.empty();
  return value.is(Kind::Null);
}

Value optional_none(Arguments, Budget&) { return Value::none(); }
Value optional_of(Arguments in, Budget&) { return Value::some(in[0]); }
Value optional_of_non_zero(Arguments in, Budget&) { return is_zero_value(in[0]) ? Value::none() : Value::some(in[0]); }
Value optional_has_value(Arguments in, Budget&) { return Value::of_bool(!in[0].items().empty()); }

Value optional_value(Arguments in, Budget&) {
  return in[0].items().empty() ? Value::error("the optional has no value") : in[0].items()[0];
}

Value first_item(Arguments in, Budget&) {
  return in[0].items().empty() ? Value::none() : Value::some(in[0].items().front());
}
Value last_item(Arguments in, Budget&) {
  return in[0].items().empty() ? Value::none() : Value::some(in[0].items().back());
}

Value unwrap_optionals(Arguments in, Budget& budget) {
  if (!budget.spend(in[0].items().size())) return out_of_steps();
  std::vector<Value> present;
  for (const Value& optional : in[0].items()) {
    if (!optional.is(Kind::Optional)) return wrong_kind(Kind::Optional, optional);
    if (!optional.items().empty()) present.push_back(optional.items()[0]);
  }
  return Value::of_list(std::move(present));
}

}  // namespace

Library optional_library() {
  using enum Kind;
  using enum Style;
  static constexpr auto kOverloads = std::to_array<Overload>({
      {"optional.none", Global, {}, optional_none},
      {"optional.of", Global, {Any}, optional_of},
      {"optional.ofNonZeroValue", Global, {Any}, optional_of_non_zero},
      {"optional.unwrap", Global, {List}, unwrap_optionals},
      {"unwrapOpt", Method, {List}, unwrap_optionals},
      {"hasValue", Method, {Optional}, optional_has_value},
      {"value", Method, {Optional}, optional_value},
      {"first", Method, {List}, first_item},
      {"last", Method, {List}, last_item},
  });
  return kOverloads;
}

}  // namespace alicorn::cel
