#include "usage/recent_ends.h"

#include "usage/book.h"

namespace alicorn::usage {
namespace {

std::size_t memory_of(const UsageChange& change) {
  std::size_t bytes = sizeof(change) + bytes_of(change.owner);
  for (const auto& entry : change.size) bytes += sizeof(entry) + entry.first.size();
  return bytes;
}

}  // namespace

void RecentEnds::add(std::span<const UsageChange> changes, Instant now) {
  for (const UsageChange& change : changes) {
    if (change.until != kNever) bytes_ += memory_of(ends_.emplace_back(change));
  }
  while (!ends_.empty() && (bytes_ > kMostBytes || ends_.front().until < now - kKeptFor)) {
    complete_since_ = ends_.front().until;
    bytes_ -= memory_of(ends_.front());
    ends_.pop_front();
  }
}

std::vector<UsageChange> RecentEnds::with_beginnings() const {
  std::vector<UsageChange> changes;
  changes.reserve(2 * ends_.size());
  for (const UsageChange& end : ends_) {
    changes.emplace_back(end).until = kNever;
    changes.push_back(end);
  }
  return changes;
}

}  // namespace alicorn::usage
