#include "constraints/peers/label_index.h"

#include <algorithm>

namespace alicorn::constraints {

namespace {

constexpr const char* kGeneralShelf = "";

// The length keeps two labels from sharing a name, whatever characters they have.
std::string shelf_name(const std::string& key, const std::string& value) {
  return std::to_string(key.size()) + " " + key + value;
}

}  // namespace

ShelfNames shelves_of(const StringMap& labels) {
  ShelfNames names = {kGeneralShelf};
  for (const auto& [key, value] : labels) names.push_back(shelf_name(key, value));
  return names;
}

std::vector<ShelfNames> shelf_choices(const LabelSelector& selector) {
  std::vector<ShelfNames> choices;
  for (const Requirement& requirement : selector) {
    if (requirement.op != Operator::In) continue;
    ShelfNames& names = choices.emplace_back();
    for (const std::string& value : requirement.values) names.push_back(shelf_name(requirement.key, value));
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
  }
  if (choices.empty()) choices.push_back({kGeneralShelf});
  return choices;
}

}  // namespace alicorn::constraints
