#include "cel/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "cel/budget.h"
#include "cel/limits.h"
#include "cel/quantity.h"
#include "cel/semver.h"

namespace alicorn::cel {
namespace {

Value nested_too_deeply() {
  return Value::error(fmt::format("a value is nested more than {} levels deep", limits::kValueDepth));
}

}  // namespace

std::string_view name_of(Kind kind) {
  switch (kind) {
    case Kind::Absent:
    case Kind::Any: return "dyn";
    case Kind::Null: return "null_type";
    case Kind::Bool: return "bool";
    case Kind::Int: return "int";
    case Kind::Uint: return "uint";
    case Kind::Double: return "double";
    case Kind::String:
    case Kind::Regex: return "string";
    case Kind::Bytes: return "bytes";
    case Kind::List: return "list";
    case Kind::Map: return "map";
    case Kind::Optional: return "optional_type";
    case Kind::Type: return "type";
    case Kind::Quantity: return "quantity";
    case Kind::Semver: return "semver";
    case Kind::Error: return "error";
  }
  std::unreachable();
}

Value Value::of_string(std::string text) { return {Kind::String, std::make_shared<std::string>(std::move(text))}; }
Value Value::of_bytes(std::string bytes) { return {Kind::Bytes, std::make_shared<std::string>(std::move(bytes))}; }
Value Value::error(std::string message) { return {Kind::Error, std::make_shared<std::string>(std::move(message))}; }
Value Value::of_quantity(const Quantity& quantity) { return {Kind::Quantity, std::make_shared<Quantity>(quantity)}; }
Value Value::of_semver(Semver version) { return {Kind::Semver, std::make_shared<Semver>(std::move(version))}; }
Value Value::of_regex(std::shared_ptr<const Regex> regex) { return {Kind::Regex, std::move(regex)}; }
Value Value::none() { return container(Kind::Optional, {}); }
Value Value::some(Value content) { return container(Kind::Optional, {std::move(content)}); }
Value Value::of_list(std::vector<Value> items) { return container(Kind::List, std::move(items)); }

Value Value::of_map(std::shared_ptr<const Map> map) {
  if (map->depth > limits::kValueDepth) return nested_too_deeply();
  return {Kind::Map, std::move(map)};
}

Value Value::container(Kind kind, std::vector<Value> items) {
  int depth = 1;
  for (const Value& item : items) {
    if (item.is_error()) return item;
    depth = std::max(depth, item.depth() + 1);
  }
  if (depth > limits::kValueDepth) return nested_too_deeply();
  return {kind, std::make_shared<List>(List{.items = std::move(items), .depth = depth})};
}

int Value::depth() const {
  if (is(Kind::List) || is(Kind::Optional)) return shared<List>().depth;
  return is(Kind::Map) ? map().depth : 0;
}

const std::vector<Value>& Value::items() const { return shared<List>().items; }

bool is_key(const Value& value) {
  if (value.is(Kind::Double)) return !std::isnan(value.as_double());
  return value.is_number() || value.is(Kind::Bool) || value.is(Kind::String);
}

bool KeyOrder::operator()(const Value& a, const Value& b) const {
  static_assert(std::numeric_limits<long double>::digits >= 64, "numbers of all kinds must convert exactly");
  if (a.is_number() && b.is_number()) return a.number_as<long double>() < b.number_as<long double>();
  if (a.kind() != b.kind()) return a.kind() < b.kind();
  return a.is(Kind::Bool) ? !a.as_bool() && b.as_bool() : a.text() < b.text();
}

bool Map::put(const Value& key, Value value) {
  depth = std::max(depth, value.depth() + 1);
  return entries.insert_or_assign(key, std::move(value)).second;
}

std::uint64_t steps_to_read(const Value& value) {
  if (value.is(Kind::Semver)) return 1 + value.semver().pre_release.size();
  return value.is_text() ? steps_for_bytes(value.text().size()) : 1;
}

Value out_of_steps() { return Value::error("out of steps"); }

Value wrong_kind(Kind expected, const Value& found) {
  if (found.is_error()) return found;
  return Value::error(fmt::format("expected {}, found {}", name_of(expected), name_of(found.kind())));
}

}  // namespace alicorn::cel
