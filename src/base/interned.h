#pragma once

#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace alicorn {

struct NothingAttached {};

template <typename Value, typename Attached>
class Interner;

// A counted reference to the one copy of a value, so equal values are equal handles. The value, and whatever is
// attached to it, goes with the last handle: no handle can be stale, and nothing is left behind. For one thread only.
template <typename Value, typename Attached = NothingAttached>
class Interned {
 public:
  Interned() = default;
  Interned(const Interned& other) : entry_(other.entry_) {
    if (entry_ != nullptr) ++entry_->second.references;
  }
  Interned(Interned&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) {}
  Interned& operator=(Interned other) noexcept {
    std::swap(entry_, other.entry_);
    return *this;
  }
  ~Interned() {
    if (entry_ != nullptr && --entry_->second.references == 0) entry_->second.table->erase(entry_->first);
  }

  const Value& operator*() const { return entry_->first; }
  const Value* operator->() const { return &entry_->first; }
  Attached& attached() const { return entry_->second.attached; }
  explicit operator bool() const { return entry_ != nullptr; }

  bool operator==(const Interned&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Interned& handle) {
    return Hash::combine(std::move(hash), handle.entry_);
  }

 private:
  friend class Interner<Value, Attached>;
  struct Slot {
    std::size_t references = 0;
    Interner<Value, Attached>* table = nullptr;
    [[no_unique_address]] Attached attached{};
  };
  using Entry = std::pair<const Value, Slot>;

  explicit Interned(Entry& entry) : entry_(&entry) { ++entry.second.references; }

  Entry* entry_ = nullptr;
};

// Must outlive its handles.
template <typename Value, typename Attached = NothingAttached>
class Interner {
 public:
  using Handle = Interned<Value, Attached>;

  Interner() = default;
  Interner(const Interner&) = delete;
  Interner& operator=(const Interner&) = delete;

  template <typename Key>
  Handle intern(Key&& value) {
    const auto [entry, is_new] = entries_.try_emplace(std::forward<Key>(value));
    entry->second.table = this;
    if (is_new) ++changes_;
    return Handle(*entry);
  }
  bool contains(const Value& value) const { return entries_.contains(value); }
  const Attached* find(const Value& value) const {
    const auto entry = entries_.find(value);
    return entry == entries_.end() ? nullptr : &entry->second.attached;
  }
  // Counts the values that have come and gone.
  std::uint64_t changes() const { return changes_; }

  std::size_t size() const { return entries_.size(); }

 private:
  friend Handle;
  void erase(const Value& value) {
    ++changes_;
    entries_.erase(entries_.find(value));
  }

  absl::node_hash_map<Value, typename Handle::Slot> entries_;
  std::uint64_t changes_ = 0;
};

}  // namespace alicorn
