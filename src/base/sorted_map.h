#pragma once

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <functional>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace alicorn {

// A small map in one allocation, sorted by key. Inserting out of order is linear: build a large one with sorted_map().
template <typename Value>
using SortedMap = boost::container::flat_map<std::string, Value, std::less<>>;

using StringMap = SortedMap<std::string>;

// Of entries with the same key, the first stays. The map's own constructor leaves that open.
template <typename Value>
SortedMap<Value> sorted_map(std::vector<std::pair<std::string, Value>> entries) {
  constexpr auto kKey = &std::pair<std::string, Value>::first;
  if (!std::ranges::is_sorted(entries, {}, kKey)) std::ranges::stable_sort(entries, {}, kKey);
  const auto end = std::ranges::unique(entries, {}, kKey).begin();
  return {boost::container::ordered_unique_range, std::move_iterator(entries.begin()), std::move_iterator(end)};
}

// Null if the key is absent.
template <typename Value>
const Value* find_value(const SortedMap<Value>& map, std::string_view key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace alicorn

namespace boost::container {

template <typename Hash, typename Value>
Hash AbslHashValue(Hash hash, const alicorn::SortedMap<Value>& map) {
  for (const auto& entry : map) hash = Hash::combine(std::move(hash), entry);
  return Hash::combine(std::move(hash), map.size());
}

}  // namespace boost::container
