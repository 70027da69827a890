#pragma once

#include <absl/container/node_hash_set.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/state/pod.h"

namespace alicorn::engine {

// Owns the pod records, by UID.
class Pods {
 public:
  Pod* find(std::string_view uid) {
    const auto found = pods_.find(Key(uid));
    return found == pods_.end() ? nullptr : &found->pod;
  }
  // In no particular order. A deleted pod and its successor have one name, until we hear of the deletion.
  std::vector<Pod*> named(std::string_view namespace_name, std::string_view name) {
    std::vector<Pod*> found;
    const std::uint32_t hash = hash_of(name);
    for (const Entry& entry : pods_) {
      if (entry.name_hash == hash && entry.pod.spec->name == name && entry.pod.spec->namespace_name == namespace_name)
        found.push_back(&entry.pod);
    }
    return found;
  }
  std::size_t size() const { return pods_.size(); }

  Pod& add(const PodSpecPtr& spec, constraints::PodConstraints constraints) {
    Pod pod = {.spec = spec, .constraints = std::move(constraints), .serial = ++added_};
    return pods_.insert(Entry{hash_of(spec->uid), hash_of(spec->name), std::move(pod)}).first->pod;
  }
  void erase(const Pod& pod) { pods_.erase(pods_.find(Key(pod.spec->uid))); }

  // In no particular order, so not for decisions.
  template <typename Visit>
  void for_each(Visit visit) {
    for (const Entry& entry : pods_) visit(entry.pod);
  }

 private:
  static std::uint32_t hash_of(std::string_view text) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>()(text));
  }

  struct Entry {
    std::uint32_t hash = 0;       // So that growing the table reads no UID.
    std::uint32_t name_hash = 0;  // So that a search by name reads no spec.
    mutable Pod pod;
  };
  struct Key {
    explicit Key(std::string_view text) : uid(text), hash(hash_of(text)) {}
    std::string_view uid;
    std::uint32_t hash;
  };
  struct ByUid {
    using is_transparent = void;
    std::size_t operator()(const auto& entry_or_key) const { return entry_or_key.hash; }
    bool operator()(const Entry& entry, const Key& key) const { return entry.pod.spec->uid == key.uid; }
    bool operator()(const Entry& a, const Entry& b) const { return a.pod.spec->uid == b.pod.spec->uid; }
  };

  absl::node_hash_set<Entry, ByUid, ByUid> pods_;
  std::uint64_t added_ = 0;
};

}  // namespace alicorn::engine
