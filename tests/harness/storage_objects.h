#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "model/storage.h"

namespace alicorn::test {

// Storage objects of all kinds, in order.
class StorageObjects {
 public:
  void put(const StorageObject& object) { objects_[{source_of(object), key_of(object)}] = object; }
  void remove(Source source, const std::string& key) { objects_.erase({source, key}); }
  void remove_all(Source source) {
    std::erase_if(objects_, [&](const auto& entry) { return entry.first.first == source; });
  }

  template <typename Spec>
  const Spec* find(const std::string& key) const {
    const auto found = objects_.find({source_of(std::shared_ptr<const Spec>()), key});
    return found == objects_.end() ? nullptr : std::get<std::shared_ptr<const Spec>>(found->second).get();
  }
  template <typename Spec>
  std::vector<const Spec*> all() const {
    std::vector<const Spec*> specs;
    for (const auto& [key, object] : objects_) {
      if (const auto* spec = std::get_if<std::shared_ptr<const Spec>>(&object)) specs.push_back(spec->get());
    }
    return specs;
  }
  const auto& entries() const { return objects_; }

 private:
  std::map<std::pair<Source, std::string>, StorageObject> objects_;
};

}  // namespace alicorn::test
