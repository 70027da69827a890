#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "base/shared.h"
#include "base/sorted_map.h"

namespace alicorn {

// A pod's labels. The pods of a job often differ in one value, such as an executor's id, so each can keep just that
// and share the rest.
class PodLabels {
 public:
  PodLabels() = default;
  PodLabels(StringMap labels) : common_(std::move(labels)) {}
  PodLabels(std::initializer_list<StringMap::value_type> labels) : common_(labels) {}

  // Null if the key is absent.
  const std::string* find(std::string_view key) const {
    const std::string* own = find_value(*own_, key);
    return own != nullptr ? own : find_value(*common_, key);
  }
  std::size_t size() const { return common_->size(); }
  // In the order of the keys.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (auto own = own_->begin(); const auto& [key, value] : *common_)
      visit(key, own != own_->end() && own->first == key ? own++->second : value);
  }
  // It copies the labels only if the pod has values of its own.
  Shared<StringMap> to_map() const;

  // These two save memory, and change no label.
  void share_with(const PodLabels& sibling);
  template <typename Find>
  void share_own_values(Find shared_copy_of) {
    if (!own_->empty()) own_ = shared_copy_of(own_);
  }

  bool operator==(const PodLabels& other) const;

 private:
  Shared<StringMap> common_;  // Has every key.
  Shared<StringMap> own_;     // The values that replace some of those.
};

inline const std::string* find_value(const PodLabels& labels, std::string_view key) { return labels.find(key); }

}  // namespace alicorn
