#include "model/pod_labels.h"

#include <algorithm>

namespace alicorn {

Shared<StringMap> PodLabels::to_map() const {
  Shared<StringMap> labels = common_;
  for (const auto& [key, value] : *own_) labels.edit().at(key) = value;
  return labels;
}

void PodLabels::share_with(const PodLabels& sibling) {
  const StringMap& theirs = *sibling.common_;
  if (!std::ranges::equal(*common_, theirs, {}, &StringMap::value_type::first, &StringMap::value_type::first)) return;
  StringMap differences;
  auto their_label = theirs.begin();
  for_each([&](const std::string& key, const std::string& value) {
    if (value != their_label++->second) differences.emplace_hint(differences.end(), key, value);
  });
  if (2 * differences.size() > theirs.size()) return;
  common_ = sibling.common_;
  own_ = std::move(differences);
}

bool PodLabels::operator==(const PodLabels& other) const {
  return common_ == other.common_ ? own_ == other.own_ : to_map() == other.to_map();
}

}  // namespace alicorn
