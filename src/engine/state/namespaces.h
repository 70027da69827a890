#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <string>

#include "model/namespace.h"

namespace alicorn::engine {

class Namespaces {
 public:
  const NamespaceSpec* find(const std::string& name) const {
    const auto found = entries_.find(name);
    return found == entries_.end() ? nullptr : found->second.spec.get();
  }

  // Returns the version that it replaces, if any.
  std::shared_ptr<const NamespaceSpec> seen(std::shared_ptr<const NamespaceSpec> spec) {
    Entry& entry = entries_[spec->name];
    entry.last_list = list_;
    return std::exchange(entry.spec, std::move(spec));
  }
  void gone(const std::string& name) { entries_.erase(name); }

  void list_started() { ++list_; }
  void list_ended() {
    absl::erase_if(entries_, [&](const auto& entry) { return entry.second.last_list != list_; });
  }

 private:
  struct Entry {
    std::shared_ptr<const NamespaceSpec> spec;
    std::uint32_t last_list = 0;
  };
  absl::flat_hash_map<std::string, Entry> entries_;
  std::uint32_t list_ = 0;
};

}  // namespace alicorn::engine
