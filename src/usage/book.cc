#include "usage/book.h"

#include <algorithm>
#include <utility>

namespace alicorn::usage {

Date first_kept_date(Instant now) {
  constexpr std::chrono::months kMonthsKept(13);
  const std::chrono::year_month_day today = date_of(now);
  return (today.year() / today.month() - kMonthsKept) / 1;
}

Use& Use::operator+=(const Use& other) {
  for (const auto& [name, seconds] : other.pods) pods[name] += seconds;
  for (const auto& [name, seconds] : other.placeholders) placeholders[name] += seconds;
  latest_created = std::max(latest_created, other.latest_created);
  return *this;
}

std::size_t bytes_of(const UsageOwner& owner) {
  constexpr std::size_t kPerOwner = 32;
  return kPerOwner + owner.queue.size() + owner.namespace_name.size() + owner.user.size();
}

std::size_t bytes_of(const UsageOwner& owner, const Use& use) {
  constexpr std::size_t kPerAmount = 20;
  std::size_t bytes = bytes_of(owner);
  for (const SortedMap<double>* amounts : {&use.pods, &use.placeholders}) {
    for (const auto& [name, seconds] : *amounts) bytes += kPerAmount + name.size();
  }
  return bytes;
}

std::size_t bytes_of(const Rows& rows) {
  std::size_t bytes = 0;
  for (const auto& [owner, use] : rows) bytes += bytes_of(owner, use);
  return bytes;
}

void join_spans(std::vector<MissingSpan>& spans) {
  std::ranges::stable_sort(spans, {}, &MissingSpan::from);
  std::vector<MissingSpan> joined;
  for (const MissingSpan& span : spans) {
    if (span.from >= span.to) continue;
    if (!joined.empty() && joined.back().lacks == span.lacks && joined.back().to >= span.from) {
      joined.back().to = std::max(joined.back().to, span.to);
    } else {
      joined.push_back(span);
    }
  }
  spans = std::move(joined);
}

}  // namespace alicorn::usage
