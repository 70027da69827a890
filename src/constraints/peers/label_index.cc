#include "constraints/peers/label_index.h"

#include <algorithm>

namespace alicorn::constraints {

namespace {

constexpr const char* kGeneralBucket = "";

// The length keeps two labels from sharing a name, whatever characters they have.
std::string bucket_name(const std::string& key, const std::string& value) {
  return std::to_string(key.size()) + " " + key + value;
}

}  // namespace

BucketNames buckets_of(const StringMap& labels) {
  BucketNames names = {kGeneralBucket};
  for (const auto& [key, value] : labels) names.push_back(bucket_name(key, value));
  return names;
}

BucketNames emptiest_buckets_of(const LabelSelector& selector,
                                absl::FunctionRef<std::size_t(const std::string&)> items_in) {
  std::vector<BucketNames> choices;
  for (const Requirement& requirement : selector) {
    if (requirement.op != Operator::In) continue;
    BucketNames& names = choices.emplace_back();
    for (const std::string& value : requirement.values) names.push_back(bucket_name(requirement.key, value));
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
  }
  if (choices.empty()) return {kGeneralBucket};
  return std::move(*std::ranges::min_element(choices, {}, [&](const BucketNames& names) {
    std::size_t items = 0;
    for (const std::string& name : names) items += items_in(name);
    return items;
  }));
}

}  // namespace alicorn::constraints
