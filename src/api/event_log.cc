#include "api/event_log.h"

#include <algorithm>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <string_view>
#include <utility>

namespace alicorn::api {
namespace {

void shorten_message(std::string& message) {
  constexpr std::size_t kLongest = 1024;
  constexpr std::string_view kEllipsis = "...";
  if (message.size() <= kLongest) return;
  message.resize(kLongest - kEllipsis.size());
  message += kEllipsis;
  message.shrink_to_fit();
}

}  // namespace

const Record& EventLog::Records::operator[](std::size_t i) const {
  const std::size_t slot = skipped_ + i;
  return (*pages_[slot / kPageSize])[slot % kPageSize];
}

EventLog::EventLog() : instance_(boost::uuids::to_string(boost::uuids::random_generator()())) {}

void EventLog::configure(const EventSettings& settings) {
  const std::lock_guard lock(mutex_);
  settings_ = settings;
  drop_oldest();
}

void EventLog::append(std::vector<Record> records) {
  const std::lock_guard lock(mutex_);
  if (!settings_.tracking) return;
  for (Record& record : records) {
    if (next_ % kPageSize == 0) {
      drop_oldest();
      pages_.push_back(std::make_shared<Page>());
    }
    shorten_message(record.message);
    (*pages_.back())[next_++ % kPageSize] = std::move(record);
  }
  drop_oldest();
}

EventLog::Batch EventLog::read(RecordId start, std::uint64_t count) const {
  const std::lock_guard lock(mutex_);
  Batch batch = {.tracking = settings_.tracking, .lowest = lowest_, .highest = next_ == 0 ? 0 : next_ - 1};
  if (start < lowest_ || start >= next_) return batch;

  Records& records = batch.records;
  records.skipped_ = start % kPageSize;
  records.size_ = std::min<std::uint64_t>({count, settings_.most_in_reply, next_ - start});
  for (RecordId page = start / kPageSize; page * kPageSize < start + records.size_; ++page) {
    records.pages_.push_back(pages_[page - (lowest_ / kPageSize)]);
  }
  return batch;
}

void EventLog::drop_oldest() {
  if (next_ - lowest_ <= settings_.capacity) return;
  const RecordId kept = next_ - settings_.capacity;
  for (RecordId page = lowest_ / kPageSize; page < kept / kPageSize; ++page) pages_.pop_front();
  lowest_ = kept;
}

}  // namespace alicorn::api
