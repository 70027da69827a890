#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace alicorn {

// A small map in one allocation, sorted by key. Inserting out of order is linear: build large ones from a vector.
template <typename Value>
class SortedMap {
 public:
  using value_type = std::pair<std::string, Value>;
  using const_iterator = std::vector<value_type>::const_iterator;

  SortedMap() = default;
  SortedMap(std::initializer_list<value_type> entries) : SortedMap(std::vector<value_type>(entries)) {}
  // Of entries with the same key, the first stays.
  explicit SortedMap(std::vector<value_type> entries) : entries_(std::move(entries)) {
    if (!std::is_sorted(entries_.begin(), entries_.end(), by_key)) {
      std::stable_sort(entries_.begin(), entries_.end(), by_key);
    }
    entries_.erase(std::unique(entries_.begin(), entries_.end(), same_key), entries_.end());
  }

  const Value* find(std::string_view key) const {
    const auto at = position(key);
    return at != end() && at->first == key ? &at->second : nullptr;
  }
  bool contains(std::string_view key) const { return find(key) != nullptr; }

  Value& operator[](std::string_view key) {
    const auto at = entries_.begin() + (position(key) - begin());
    return (at != entries_.end() && at->first == key ? at : entries_.emplace(at, key, Value{}))->second;
  }
  void erase(std::string_view key) {
    if (contains(key)) entries_.erase(position(key));
  }

  const_iterator begin() const { return entries_.begin(); }
  const_iterator end() const { return entries_.end(); }
  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }

  bool operator==(const SortedMap&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const SortedMap& map) {
    return Hash::combine(std::move(hash), map.entries_);
  }

 private:
  static bool by_key(const value_type& a, const value_type& b) { return a.first < b.first; }
  static bool same_key(const value_type& a, const value_type& b) { return a.first == b.first; }
  const_iterator position(std::string_view key) const {
    return std::partition_point(begin(), end(), [key](const value_type& entry) { return entry.first < key; });
  }

  std::vector<value_type> entries_;
};

using StringMap = SortedMap<std::string>;

}  // namespace alicorn
