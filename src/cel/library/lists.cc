#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "cel/compare.h"
#include "cel/library/libraries.h"

namespace alicorn::cel {
namespace {

using Items = std::span<const Value>;

// An error if the budget runs out, or if < does not take one of the items.
std::optional<Value> pay_to_order(Items items, std::uint64_t passes, Budget& budget) {
  for (const Value& item : items) {
    if (!budget.spend(passes, steps_to_read(item))) return out_of_steps();
    if (!is_ordered(item)) return unordered(item, item);
  }
  return std::nullopt;
}

// Here and in `extreme_item`, Kubernetes passes over two items of kinds that have no order between them.
Value is_sorted_list(Arguments in, Budget& budget) {
  const Items items = in[0].items();
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (auto error = pay_to_order(items.subspan(index, 1), 1, budget)) return *error;
    if (index > 0 && std::is_gt(order_of(items[index - 1], items[index]))) return Value::of_bool(false);
  }
  return Value::of_bool(true);
}

template <bool (*Beats)(std::partial_ordering) noexcept>
Value extreme_item(Arguments in, Budget& budget) {
  const Items items = in[0].items();
  if (items.empty()) return Value::error("an empty list has no minimum or maximum");
  if (auto error = pay_to_order(items, 1, budget)) return *error;
  const Value* best = items.data();
  for (const Value& item : items) {
    if (Beats(order_of(item, *best))) best = &item;
  }
  return *best;
}

Value sum_of_items(Arguments in, Budget& budget) {
  const Items items = in[0].items();
  if (items.empty()) return Value::of_int(0);
  if (!items[0].is_number()) return wrong_kind(Kind::Int, items[0]);
  if (!budget.spend(items.size())) return out_of_steps();
  Value sum = items[0];
  for (std::size_t index = 1; index < items.size() && !sum.is_error(); ++index) sum = add_numbers(sum, items[index]);
  return sum;
}

Value index_of_item(Arguments in, Budget& budget) {
  const Items items = in[0].items();
  for (std::int64_t index = 0; index < std::ssize(items) && !budget.exhausted(); ++index) {
    if (equality(items[index], in[1], budget) == Equality::Equal) return Value::of_int(index);
  }
  return Value::of_int(-1);
}

Value last_index_of_item(Arguments in, Budget& budget) {
  const Items items = in[0].items();
  for (std::int64_t index = std::ssize(items) - 1; index >= 0 && !budget.exhausted(); --index) {
    if (equality(items[index], in[1], budget) == Equality::Equal) return Value::of_int(index);
  }
  return Value::of_int(-1);
}

Value slice_list(Arguments in, Budget& budget) {
  const Items items = in[0].items();
  const std::int64_t start = in[1].as_int();
  const std::int64_t end = in[2].as_int();
  if (start < 0 || start > end || end > std::ssize(items)) return Value::error("the slice is out of range");
  if (!budget.spend(end - start)) return out_of_steps();
  return Value::of_list({items.begin() + start, items.begin() + end});
}

// Pays for each list that it enters too, since a value may repeat an empty one any number of times.
void append_flattened(Items items, std::int64_t levels, std::vector<Value>& flat, Budget& budget) {
  for (const Value& item : items) {
    if (!budget.spend(1)) return;
    if (levels > 0 && item.is(Kind::List)) {
      append_flattened(item.items(), levels - 1, flat, budget);
    } else {
      flat.push_back(item);
    }
  }
}

Value flatten_list(Arguments in, Budget& budget) {
  const std::int64_t levels = in.size() == 2 ? in[1].as_int() : 1;
  if (levels < 0) return Value::error("the depth to flatten is negative");
  std::vector<Value> flat;
  append_flattened(in[0].items(), levels, flat, budget);
  return Value::of_list(std::move(flat));
}

Value distinct_items(Arguments in, Budget& budget) {
  std::vector<Value> distinct;
  for (const Value& item : in[0].items()) {
    if (budget.exhausted()) break;
    if (!is_among(item, distinct, budget)) distinct.push_back(item);
  }
  return Value::of_list(std::move(distinct));
}

Value reverse_list(Arguments in, Budget& budget) {
  const Items items = in[0].items();
  return budget.spend(items.size()) ? Value::of_list({items.rbegin(), items.rend()}) : out_of_steps();
}

Value sort_list(Arguments in, Budget& budget) { return sorted_by(in[0].items(), in[0].items(), budget); }

Value range_list(Arguments in, Budget& budget) {
  const std::int64_t count = std::max<std::int64_t>(in[0].as_int(), 0);
  if (!budget.spend(count)) return out_of_steps();
  std::vector<Value> items;
  items.reserve(count);
  for (std::int64_t number = 0; number < count; ++number) items.push_back(Value::of_int(number));
  return Value::of_list(std::move(items));
}

bool is_subset(Items part, Items whole, Budget& budget) {
  return std::ranges::all_of(part, [&](const Value& item) { return is_among(item, whole, budget); });
}

Value set_contains(Arguments in, Budget& budget) {
  return Value::of_bool(is_subset(in[1].items(), in[0].items(), budget));
}

Value sets_equivalent(Arguments in, Budget& budget) {
  return Value::of_bool(is_subset(in[1].items(), in[0].items(), budget) &&
                        is_subset(in[0].items(), in[1].items(), budget));
}

Value sets_intersect(Arguments in, Budget& budget) {
  for (const Value& item : in[0].items()) {
    if (!budget.spend(1)) return out_of_steps();
    if (is_among(item, in[1].items(), budget)) return Value::of_bool(true);
  }
  return Value::of_bool(false);
}

}  // namespace

Value sorted_by(Items items, Items keys, Budget& budget) {
  if (auto error = pay_to_order(keys, std::bit_width(keys.size()), budget)) return *error;
  for (const Value& key : keys) {
    if (key.kind() != keys[0].kind()) return wrong_kind(keys[0].kind(), key);
    if (keys.size() > 1 && std::is_neq(order_of(key, key))) return unordered(key, key);
  }
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return std::is_lt(order_of(keys[a], keys[b])); });
  std::vector<Value> sorted;
  sorted.reserve(order.size());
  for (const std::size_t index : order) sorted.push_back(items[index]);
  return Value::of_list(std::move(sorted));
}

Library list_library() {
  using enum Kind;
  using enum Style;
  static constexpr auto kOverloads = std::to_array<Overload>({
      {"isSorted", Method, {List}, is_sorted_list},
      {"min", Method, {List}, extreme_item<std::is_lt>},
      {"max", Method, {List}, extreme_item<std::is_gt>},
      {"sum", Method, {List}, sum_of_items},
      {"indexOf", Method, {List, Any}, index_of_item},
      {"lastIndexOf", Method, {List, Any}, last_index_of_item},
      {"slice", Method, {List, Int, Int}, slice_list},
      {"flatten", Method, {List}, flatten_list},
      {"flatten", Method, {List, Int}, flatten_list},
      {"distinct", Method, {List}, distinct_items},
      {"reverse", Method, {List}, reverse_list},
      {"sort", Method, {List}, sort_list},
      {"lists.range", Global, {Int}, range_list},
      {"sets.contains", Global, {List, List}, set_contains},
      {"sets.equivalent", Global, {List, List}, sets_equivalent},
      {"sets.intersects", Global, {List, List}, sets_intersect},
  });
  return kOverloads;
}

}  // namespace alicorn::cel
