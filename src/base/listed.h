#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace alicorn {

// The latest version of each object of one kind.
template <typename Key, typename Spec>
class Listed {
 public:
  std::shared_ptr<const Spec> share(const Key& key) const { return entries_.at(key).spec; }
  const Spec* find(const Key& key) const {
    const auto found = entries_.find(key);
    return found == entries_.end() ? nullptr : found->second.spec.get();
  }

  // Returns the version that it replaces, if any.
  std::shared_ptr<const Spec> seen(const Key& key, std::shared_ptr<const Spec> spec) {
    Entry& entry = entries_[key];
    entry.last_list = list_;
    return std::exchange(entry.spec, std::move(spec));
  }
  void gone(const Key& key) { entries_.erase(key); }

  // In no particular order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (const auto& [key, entry] : entries_) visit(entry.spec);
  }

  // Those that a list which ended now would drop.
  std::vector<Key> unlisted() const {
    std::vector<Key> keys;
    for (const auto& [key, entry] : entries_) {
      if (entry.last_list != list_) keys.push_back(key);
    }
    return keys;
  }

  void list_started() { ++list_; }
  void list_ended() {
    for (const Key& key : unlisted()) gone(key);
  }

 private:
  struct Entry {
    std::shared_ptr<const Spec> spec;
    std::uint32_t last_list = 0;
  };
  absl::flat_hash_map<Key, Entry> entries_;
  std::uint32_t list_ = 0;
};

}  // namespace alicorn
