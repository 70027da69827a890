#include "cel/members.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <optional>

#include "cel/text.h"

namespace alicorn::cel {
namespace {

std::optional<Value> element_at(const std::vector<Value>& items, const Value& index) {
  if (!index.is_number()) return wrong_kind(Kind::Int, index);
  const auto at = index.number_as<double>();
  if (std::trunc(at) != at) return wrong_kind(Kind::Int, index);
  if (at < 0 || at >= static_cast<double>(items.size())) return std::nullopt;
  return items[static_cast<std::size_t>(at)];
}

std::optional<Value> find_member(const Value& container, const Value& key, Budget& budget) {
  if (!is_key(key) && !key.is_number()) return wrong_kind(Kind::String, key);
  if (container.is(Kind::List)) return element_at(container.items(), key);
  if (!container.is(Kind::Map)) return std::nullopt;
  if (const Value* found = find_entry(container.map(), key, budget)) return *found;
  if (container.map().missing_is_empty) return Value::of_map(std::make_shared<Map>());
  return std::nullopt;
}

Value missing_member(const Value& container, const Value& key) {
  if (container.is(Kind::List)) return Value::error("the index is out of range");
  if (!container.is(Kind::Map)) return wrong_kind(Kind::Map, container);
  return Value::error(key.is(Kind::String) ? fmt::format("no such key: {}", excerpt(key.text())) : "no such key");
}

}  // namespace

Value member_of(const Value& container, const Value& key, Access access, Budget& budget) {
  // Once a chain of members is optional, the rest of it is.
  const bool chained = container.is(Kind::Optional);
  std::optional<Value> found;
  if (!chained || !container.items().empty())
    found = find_member(chained ? container.items()[0] : container, key, budget);
  if (access == Access::Presence) return found && found->is_error() ? *found : Value::of_bool(found.has_value());
  if (access == Access::Optional || chained) return found ? Value::some(*found) : Value::none();
  return found ? *found : missing_member(container, key);
}

std::uint64_t steps_to_find(const Map& map, const Value& key) {
  return steps_to_read(key) * (1 + (std::bit_width(map.entries.size()) / 2));
}

const Value* find_entry(const Map& map, const Value& key, Budget& budget) {
  if (!is_key(key) || !budget.spend(steps_to_find(map, key))) return nullptr;
  const auto found = map.entries.find(key);
  return found == map.entries.end() ? nullptr : &found->second;
}

}  // namespace alicorn::cel
