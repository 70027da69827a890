#pragma once

#include <absl/container/inlined_vector.h>

#include <compare>
#include <optional>
#include <string>
#include <utility>

#include "base/interned.h"
#include "base/resource_map.h"

namespace alicorn {

using ResourceName = Interned<std::string>;
using ResourceNames = Interner<std::string>;

// Sums are exact, so that taking out a pod that asked for 9E cores leaves the others' total as it was. They saturate
// only on the way out.
__extension__ using Total = __int128;
Amount saturated(Total total);

// The engine's resource vector: a sum of amounts, or a limit on them.
class Resources {
 public:
  struct Entry {
    ResourceName name;
    Total amount = 0;

    bool operator==(const Entry&) const = default;
    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Entry& entry) {
      return Hash::combine(std::move(hash), entry.name, static_cast<Amount>(entry.amount));
    }
  };

  Resources() = default;
  // Keeps zeros: in a limit, unset and zero are different answers.
  Resources(const ResourceMap& amounts, ResourceNames& names);
  ResourceMap to_map() const;

  std::optional<Total> find(const ResourceName& name) const {
    for (const Entry& entry : entries_) {
      if (entry.name == name) return entry.amount;
    }
    return std::nullopt;
  }
  Total operator[](const ResourceName& name) const { return find(name).value_or(0); }

  // A resource whose sum comes to zero is dropped.
  Resources& operator+=(const Resources& other);
  Resources& operator-=(const Resources& other);
  void add(const ResourceName& name, Total amount);
  void add_multiple(const Resources& other, Total factor);
  // Makes each amount at least the other's.
  void raise_to(const Resources& other);

  // For a request. What a node does not list, it lacks. Inline, since it is the inner loop of every node search.
  bool fits_in(const Resources& free) const {
    const Entry* room = free.begin();
    const Entry* const last = free.end();
    for (const auto& [name, amount] : entries_) {
      while (room != last && room->name != name) ++room;
      if (room == last || room->amount < amount) return false;
      ++room;
    }
    return true;
  }
  // The first resource in which this request would take `used` past `limit`. What a limit does not list is uncapped.
  const ResourceName* first_past(const Resources& limit, const Resources& used) const;

  const Entry* begin() const { return entries_.begin(); }
  const Entry* end() const { return entries_.end(); }
  bool empty() const { return entries_.empty(); }

  bool operator==(const Resources& other) const { return entries_ == other.entries_; }
  // For sums: by the amounts of the first resource, by name, in which they differ.
  std::strong_ordering operator<=>(const Resources& other) const;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Resources& resources) {
    return Hash::combine(std::move(hash), resources.entries_);
  }

 private:
  Entry* find_or_insert(Entry* from, const ResourceName& name);
  template <typename Combine>
  void merge(const Resources& other, Combine combine);

  absl::InlinedVector<Entry, 4> entries_;  // Sorted by name, so that each operation is one pass.
};

}  // namespace alicorn
