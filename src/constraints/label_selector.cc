#include "constraints/label_selector.h"

#include <algorithm>
#include <string>

namespace alicorn::constraints {
namespace {

bool meets_all(const LabelSelector& selector, const auto& labels) {
  return std::ranges::all_of(selector, [&](const Requirement& requirement) {
    const std::string* value = find_value(labels, requirement.key);
    const bool listed = value != nullptr && std::ranges::count(requirement.values, *value) != 0;
    switch (requirement.op) {
      case Operator::In: return listed;
      case Operator::NotIn: return !listed;
      case Operator::Exists: return value != nullptr;
      case Operator::DoesNotExist: return value == nullptr;
      default: return false;  // Gt and Lt are for nodes only.
    }
  });
}

}  // namespace

bool matches(const LabelSelector& selector, const StringMap& labels) { return meets_all(selector, labels); }
bool matches(const LabelSelector& selector, const PodLabels& labels) { return meets_all(selector, labels); }

}  // namespace alicorn::constraints
