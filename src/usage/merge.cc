#include "usage/merge.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace alicorn::usage {
namespace {

using OwnerField = std::string UsageOwner::*;

// The rows that have one name in one field, or all rows if the field is null.
struct RowGroup {
  OwnerField field = nullptr;
  std::string name;
  std::size_t bytes = 0;

  bool has(const UsageOwner& owner) const { return field == nullptr || owner.*field == name; }
};

RowGroup largest_group(const Rows& rows, OwnerField field) {
  std::map<std::string_view, std::size_t> bytes;
  for (const auto& [owner, use] : rows) {
    if (!(owner.*field).empty()) bytes[owner.*field] += bytes_of(owner, use);
  }
  const auto largest = std::ranges::max_element(bytes, {}, [](const auto& entry) { return entry.second; });
  return largest == bytes.end() ? RowGroup{field} : RowGroup{field, std::string(largest->first), largest->second};
}

// Names that are invented in bulk share a namespace, a user or at least a queue. A queue comes last, since tenants
// share it.
RowGroup group_to_merge(const Rows& rows, std::size_t bytes, std::size_t most_bytes) {
  const std::size_t assured = most_bytes / 8;
  RowGroup group = std::ranges::max(largest_group(rows, &UsageOwner::namespace_name),
                                    largest_group(rows, &UsageOwner::user), {}, &RowGroup::bytes);
  if (group.bytes <= assured) group = largest_group(rows, &UsageOwner::queue);
  return group.bytes > assured ? group : RowGroup{.bytes = bytes};
}

void merge_unlisted(SortedMap<double>& amounts, const NameSet& listed) {
  SortedMap<double> merged;
  for (const auto& [name, seconds] : amounts) merged[listed.contains(name) ? name : ""] += seconds;
  amounts = std::move(merged);
}

class Merger {
 public:
  Merger(Rows& rows, const NameSet& listed) : rows_(rows), listed_(listed), bytes_(bytes_of(rows)) {
    for (const auto& [owner, use] : rows) totals_ += listed_part(use);
  }

  std::size_t bytes() const { return bytes_; }

  // Takes away ever more kinds of detail, but for the group's own name, until all rows take at most `target`.
  void shrink(const RowGroup& group, std::size_t target) {
    constexpr std::array kFields = {&UsageOwner::user, &UsageOwner::namespace_name, &UsageOwner::queue};
    std::vector<OwnerField> cleared;
    merge(group, cleared, target);
    for (const OwnerField field : kFields) {
      if (field == group.field) continue;
      cleared.push_back(field);
      merge(group, cleared, target);
    }
  }

 private:
  Use listed_part(Use use) const {
    merge_unlisted(use.pods, listed_);
    use.pods.erase("");
    return {.pods = std::move(use.pods)};
  }

  double dominant_share(const Use& use) const {
    double share = 0;
    for (const auto& [name, seconds] : use.pods) {
      const double* total = find_value(totals_.pods, name);
      if (total != nullptr && *total > 0) share = std::max(share, seconds / *total);
    }
    return share;
  }

  void merge(const RowGroup& group, std::span<const OwnerField> cleared, std::size_t target) {
    if (bytes_ <= target) return;
    std::vector<std::pair<double, Rows::iterator>> members;
    for (auto row = rows_.begin(); row != rows_.end(); ++row) {
      if (group.has(row->first)) members.emplace_back(dominant_share(row->second), row);
    }
    std::ranges::stable_sort(members, {}, [](const auto& member) { return member.first; });
    for (const auto& [share, row] : members) {
      if (bytes_ <= target) return;
      auto node = rows_.extract(row);
      bytes_ -= bytes_of(node.key(), node.mapped());
      for (const OwnerField field : cleared) (node.key().*field).clear();
      merge_unlisted(node.mapped().pods, listed_);
      merge_unlisted(node.mapped().placeholders, listed_);
      const auto [into, is_new] = rows_.try_emplace(std::move(node.key()));
      if (!is_new) bytes_ -= bytes_of(into->first, into->second);
      into->second += node.mapped();
      bytes_ += bytes_of(into->first, into->second);
    }
  }

  Rows& rows_;
  const NameSet& listed_;
  std::size_t bytes_;
  Use totals_;
};

}  // namespace

void merge_to_fit(Rows& rows, std::size_t most_bytes, const NameSet& listed) {
  if (bytes_of(rows) <= most_bytes) return;
  Merger merger(rows, listed);
  while (merger.bytes() > most_bytes) {
    const std::size_t before = merger.bytes();
    const RowGroup group = group_to_merge(rows, before, most_bytes);
    // At most half at a time, since another group may then be the largest.
    merger.shrink(group, std::max(most_bytes, before - std::max<std::size_t>(group.bytes / 2, 1)));
    if (merger.bytes() < before) continue;
    merger.shrink({}, most_bytes);
    return;
  }
}

}  // namespace alicorn::usage
