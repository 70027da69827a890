#include "cel/compare.h"

#include <fmt/format.h>

#include "cel/members.h"
#include "cel/quantity.h"
#include "cel/semver.h"

namespace alicorn::cel {
namespace {

// Kubernetes takes a Mismatch inside a list or a map for equal.
bool elements_differ(const Value& a, const Value& b, Budget& budget) {
  return equality(a, b, budget) == Equality::Unequal;
}

bool lists_equal(std::span<const Value> a, std::span<const Value> b, Budget& budget) {
  if (a.size() != b.size()) return false;
  for (std::size_t index = 0; index < a.size(); ++index) {
    if (elements_differ(a[index], b[index], budget)) return false;
  }
  return true;
}

bool maps_equal(const Map& a, const Map& b, Budget& budget) {
  if (a.entries.size() != b.entries.size()) return false;
  for (const auto& [key, value] : a.entries) {
    const Value* other = find_entry(b, key, budget);
    if (other == nullptr || elements_differ(value, *other, budget)) return false;
  }
  return true;
}

bool equal_of_one_kind(const Value& a, const Value& b, Budget& budget) {
  switch (a.kind()) {
    case Kind::Null: return true;
    case Kind::Type: return a.as_type() == b.as_type();
    case Kind::List:
    case Kind::Optional: return lists_equal(a.items(), b.items(), budget);
    case Kind::Map: return maps_equal(a.map(), b.map(), budget);
    case Kind::Quantity: return a.quantity().nanos == b.quantity().nanos;
    case Kind::Semver: return std::is_eq(precedence(a.semver(), b.semver()));
    default: return std::is_eq(order_of(a, b));
  }
}

}  // namespace

Equality equality(const Value& a, const Value& b, Budget& budget) {
  if (!budget.spend(steps_to_read(a) + steps_to_read(b) - 1)) return Equality::Unequal;
  if (a.is(Kind::Optional) && b.is(Kind::Optional) && !a.items().empty() && !b.items().empty()) {
    return equality(a.items()[0], b.items()[0], budget);
  }
  if (a.kind() == b.kind() || (a.is_number() && b.is_number())) {
    return equal_of_one_kind(a, b, budget) ? Equality::Equal : Equality::Unequal;
  }
  return (a.is(Kind::Quantity) || a.is(Kind::Semver)) && !b.is(Kind::Null) ? Equality::Mismatch : Equality::Unequal;
}

bool is_among(const Value& wanted, std::span<const Value> items, Budget& budget) {
  for (const Value& item : items) {
    if (equality(wanted, item, budget) == Equality::Equal) return true;
    if (budget.exhausted()) break;
  }
  return false;
}

bool is_ordered(const Value& value) { return value.is_number() || value.is_text() || value.is(Kind::Bool); }

std::partial_ordering order_of(const Value& a, const Value& b) {
  if (a.is_number() && b.is_number()) {
    // Beside a double, an integer is rounded to one.
    if (a.is(Kind::Double) || b.is(Kind::Double)) return a.number_as<double>() <=> b.number_as<double>();
    return a.number_as<long double>() <=> b.number_as<long double>();
  }
  if (a.kind() != b.kind() || !is_ordered(a)) return std::partial_ordering::unordered;
  return a.is_text() ? a.text() <=> b.text() : static_cast<int>(a.as_bool()) <=> static_cast<int>(b.as_bool());
}

Value unordered(const Value& a, const Value& b) {
  if (a.is_number() && b.is_number()) return Value::error("NaN cannot be ordered");
  return Value::error(fmt::format("{} and {} cannot be ordered", name_of(a.kind()), name_of(b.kind())));
}

}  // namespace alicorn::cel
