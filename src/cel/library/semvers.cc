#include <fmt/format.h>

#include <array>
#include <compare>
#include <optional>
#include <utility>

#include "cel/library/libraries.h"
#include "cel/semver.h"
#include "cel/text.h"

namespace alicorn::cel {
namespace {

Value semver_or_error(std::optional<Semver> version, std::string_view text) {
  if (version) return Value::of_semver(std::move(*version));
  return Value::error(fmt::format("{} is not a semantic version", excerpt(text)));
}

std::optional<Semver> semver_argument(Arguments in, Budget& budget) {
  if (!budget.spend(in[0].text().size())) return std::nullopt;
  return in.size() == 2 && in[1].as_bool() ? read_loose_semver(in[0].text()) : read_semver(in[0].text());
}

std::int64_t semver_order(Arguments in) {
  const std::strong_ordering order = precedence(in[0].semver(), in[1].semver());
  return (std::is_gt(order) ? 1 : 0) - (std::is_lt(order) ? 1 : 0);
}

Value string_to_semver(Arguments in, Budget& budget) {
  return semver_or_error(semver_argument(in, budget), in[0].text());
}
Value is_semver(Arguments in, Budget& budget) { return Value::of_bool(semver_argument(in, budget).has_value()); }
Value compare_semvers(Arguments in, Budget&) { return Value::of_int(semver_order(in)); }
Value semver_is_greater(Arguments in, Budget&) { return Value::of_bool(semver_order(in) > 0); }
Value semver_is_less(Arguments in, Budget&) { return Value::of_bool(semver_order(in) < 0); }

template <std::size_t Index>
Value semver_number(Arguments in, Budget&) {
  return Value::of_int(static_cast<std::int64_t>(in[0].semver().numbers[Index]));
}

}  // namespace

Value semver_value(std::string_view text) { return semver_or_error(read_semver(text), text); }

Library semver_library() {
  using enum Kind;
  using enum Style;
  static constexpr auto kOverloads = std::to_array<Overload>({
      {"semver", Global, {String}, string_to_semver},
      {"semver", Global, {String, Bool}, string_to_semver},
      {"isSemver", Global, {String}, is_semver},
      {"isSemver", Global, {String, Bool}, is_semver},
      {"compareTo", Method, {Semver, Semver}, compare_semvers},
      {"isGreaterThan", Method, {Semver, Semver}, semver_is_greater},
      {"isLessThan", Method, {Semver, Semver}, semver_is_less},
      {"major", Method, {Semver}, semver_number<0>},
      {"minor", Method, {Semver}, semver_number<1>},
      {"patch", Method, {Semver}, semver_number<2>},
  });
  return kOverloads;
}

}  // namespace alicorn::cel
