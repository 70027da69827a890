#pragma once

#include <boost/json/value.hpp>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/resource_map.h"
#include "base/time.h"

// JSON in the manner of Go's encoder, which YuniKorn's clients are used to.
namespace alicorn::api {

namespace json = boost::json;

inline json::value to_json(json::value value) { return value; }
inline json::value to_json(Instant time) { return time.time_since_epoch().count(); }
template <std::convertible_to<std::string_view> Text>
json::value to_json(const Text& text) {
  return json::string(std::string_view(text));
}
template <typename Value>
json::value to_json(const SortedMap<Value>& map) {
  json::object object(map.size());
  for (const auto& [key, value] : map) object.emplace(key, value);
  return object;
}
template <typename Item>
json::value to_json(const std::vector<Item>& items) {
  return json::array(items.begin(), items.end());
}

template <typename Items, typename Write>
json::array each_part(const Items& items, const Write& write) {
  json::array list;
  list.reserve(items.size());
  for (const auto& item : items) list.emplace_back(write(item));
  return list;
}

template <typename Part, typename Write>
json::value part_if_set(const std::optional<Part>& part, const Write& write) {
  return part ? to_json(write(*part)) : json::value();
}

// Formats the time in UTC, with as many decimals as it needs.
std::string rfc3339(Instant time);

// Whether the value is null, false, 0, "" or an empty list or map.
bool is_empty(const json::value& value);

// Builds an object, in the order of the calls.
class Fields {
 public:
  template <typename Value>
  Fields& always(std::string_view key, Value&& value) {
    object_.emplace(key, to_json(std::forward<Value>(value)));
    return *this;
  }

  template <typename Value>
  Fields& unless_empty(std::string_view key, Value&& value) {
    json::value converted = to_json(std::forward<Value>(value));
    return is_empty(converted) ? *this : always(key, std::move(converted));
  }

  json::object take() { return std::move(object_); }

 private:
  json::object object_;
};

// Whole weights are written as integers, since Boost would spell 2 as 2E0.
json::object weights_json(const SortedMap<double>& weights);

// Returns usage as a truncated percentage of capacity, for the resources that both name. It may exceed 100.
ResourceMap percentages(const ResourceMap& used, const ResourceMap& capacity);

// Appends compact JSON that is valid UTF-8 and safe inside HTML, whatever bytes its strings hold.
void append_json(const json::value& value, std::string& out);

}  // namespace alicorn::api
