#include "base/resources.h"

#include <algorithm>
#include <limits>
#include <vector>

namespace alicorn {

Amount saturated(Total total) {
  return static_cast<Amount>(
      std::clamp<Total>(total, std::numeric_limits<Amount>::min(), std::numeric_limits<Amount>::max()));
}

Resources::Resources(const ResourceMap& amounts, ResourceNames& names) {
  for (const auto& [name, amount] : amounts) entries_.push_back({.name = names.intern(name), .amount = amount});
}

ResourceMap Resources::to_map() const {
  std::vector<ResourceMap::value_type> amounts;
  amounts.reserve(entries_.size());
  for (const auto& [name, amount] : entries_) amounts.emplace_back(*name, saturated(amount));
  return sorted_map(std::move(amounts));
}

Resources::Entry* Resources::find_or_insert(Entry* from, const ResourceName& name) {
  // Handles compare faster than names, and the resource is nearly always there.
  if (Entry* found = std::ranges::find(from, entries_.end(), name, &Entry::name); found != entries_.end()) return found;
  const auto is_later = [&](const Entry& entry) { return *name < *entry.name; };
  return entries_.insert(std::find_if(from, entries_.end(), is_later), {.name = name});
}

template <typename Combine>
void Resources::merge(const Resources& other, Combine combine) {
  Entry* at = entries_.begin();
  const Entry* last = entries_.end();
  for (const auto& [name, amount] : other) {
    if (at == last || at->name != name) [[unlikely]] {
      at = find_or_insert(at, name);
      last = entries_.end();
    }
    at->amount = combine(at->amount, amount);
    ++at;
  }
  const auto is_zero = [](const Entry& entry) { return entry.amount == 0; };
  if (std::ranges::any_of(entries_, is_zero)) {
    entries_.erase(std::remove_if(entries_.begin(), entries_.end(), is_zero), entries_.end());
  }
}

Resources& Resources::operator+=(const Resources& other) {
  merge(other, [](Total ours, Total theirs) { return ours + theirs; });
  return *this;
}

Resources& Resources::operator-=(const Resources& other) {
  merge(other, [](Total ours, Total theirs) { return ours - theirs; });
  return *this;
}

void Resources::add(const ResourceName& name, Total amount) {
  Resources one;
  one.entries_.push_back({.name = name, .amount = amount});
  *this += one;
}

void Resources::add_multiple(const Resources& other, Total factor) {
  merge(other, [factor](Total ours, Total theirs) { return ours + (factor * theirs); });
}

void Resources::raise_to(const Resources& other) {
  merge(other, [](Total ours, Total theirs) { return std::max(ours, theirs); });
}

const ResourceName* Resources::first_past(const Resources& limit, const Resources& used) const {
  for (const auto& [name, amount] : entries_) {
    const std::optional<Total> cap = limit.find(name);
    if (cap && used[name] + amount > *cap) return &name;
  }
  return nullptr;
}

std::strong_ordering Resources::operator<=>(const Resources& other) const {
  const auto [ours, theirs] = std::mismatch(begin(), end(), other.begin(), other.end());
  if (ours == end()) return theirs == other.end() ? std::strong_ordering::equal : 0 <=> theirs->amount;
  if (theirs == other.end()) return ours->amount <=> 0;
  if (ours->name == theirs->name) return ours->amount <=> theirs->amount;
  return *ours->name < *theirs->name ? ours->amount <=> 0 : 0 <=> theirs->amount;
}

}  // namespace alicorn
