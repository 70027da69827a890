#include "api/event_log.h"

#include <algorithm>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <string_view>
#include <utility>

namespace alicorn::api {
namespace {

void shorten_message(SharedText& message) {
  constexpr std::size_t kLongest = 1024;
  constexpr std::string_view kEllipsis = "...";
  if (message.view().size() <= kLongest) return;
  message = std::string(message.view().substr(0, kLongest - kEllipsis.size())).append(kEllipsis);
}

}  // namespace

const Record& EventLog::Records::operator[](std::size_t i) const {
  const std::size_t slot = skipped_ + i;
  return (*pages_[slot / kPageSize])[slot % kPageSize];
}

EventLog::EventLog() : instance_(boost::uuids::to_string(boost::uuids::random_generator()())) {}

void EventLog::configure(const EventSettings& settings) {
  const std::scoped_lock lock(mutex_);
  settings_ = settings;
  drop_oldest();
  if (!settings_.tracking) wake_subscribers();
}

void EventLog::append(std::vector<Record> records) {
  const std::scoped_lock lock(mutex_);
  if (!settings_.tracking || records.empty()) return;
  for (Record& record : records) {
    if (next_ % kPageSize == 0) {
      drop_oldest();
      pages_.push_back(std::make_shared<Page>());
    }
    shorten_message(record.message);
    shorten_message(record.readable_message);
    (*pages_.back())[next_++ % kPageSize] = std::move(record);
  }
  drop_oldest();
  wake_subscribers();
}

EventLog::Batch EventLog::read(RecordId start, std::uint64_t count) const {
  const std::scoped_lock lock(mutex_);
  Batch batch = empty_batch();
  if (start >= lowest_ && start < next_)
    batch.records = slice(start, std::min<std::uint64_t>(count, settings_.most_in_reply));
  return batch;
}

EventLog::Batch EventLog::read_from(RecordId start) const {
  const std::scoped_lock lock(mutex_);
  Batch batch = empty_batch();
  start = std::max(start, lowest_);
  if (settings_.tracking && start < next_) batch.records = slice(start, next_ - start);
  return batch;
}

EventLog::Batch EventLog::empty_batch() const {
  return {.tracking = settings_.tracking, .lowest = lowest_, .highest = next_ == 0 ? 0 : next_ - 1};
}

std::expected<std::shared_ptr<EventLog::Subscriber>, EventLog::Refusal> EventLog::subscribe(const std::string& peer,
                                                                                            Instant now,
                                                                                            std::uint64_t past) {
  const std::scoped_lock lock(mutex_);
  if (!settings_.tracking) return std::unexpected(Refusal::NotTracking);
  std::erase_if(subscribers_, [](const auto& each) { return each.expired(); });
  const auto of_peer = std::ranges::count_if(subscribers_, [&](const auto& each) {
    const auto other = each.lock();
    return other && other->peer == peer;
  });
  if (subscribers_.size() >= settings_.most_streams ||
      std::cmp_greater_equal(of_peer, settings_.most_streams_per_host)) {
    return std::unexpected(Refusal::TooMany);
  }
  auto subscriber = std::make_shared<Subscriber>(
      Subscriber{.peer = peer, .opened = now, .next = next_ - std::min(past, next_ - lowest_)});
  subscribers_.push_back(subscriber);
  return subscriber;
}

std::optional<EventLog::Records> EventLog::advance(Subscriber& subscriber) {
  const std::scoped_lock lock(mutex_);
  if (!settings_.tracking || subscriber.next < held_) return std::nullopt;
  Records records = slice(subscriber.next, kPageSize);
  subscriber.next += records.size();
  return records;
}

void EventLog::await(Subscriber& subscriber, std::function<void()> wake) {
  const std::scoped_lock lock(mutex_);
  if (settings_.tracking && subscriber.next == next_) {
    subscriber.wake = std::move(wake);
  } else {
    wake();
  }
}

std::vector<std::pair<std::string, Instant>> EventLog::subscribers() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::pair<std::string, Instant>> open;
  for (const auto& each : subscribers_) {
    if (const auto subscriber = each.lock()) open.emplace_back(subscriber->peer, subscriber->opened);
  }
  return open;
}

EventLog::Records EventLog::slice(RecordId start, std::uint64_t count) const {
  Records records;
  records.skipped_ = start % kPageSize;
  records.size_ = std::min(count, next_ - start);
  for (RecordId page = start / kPageSize; page * kPageSize < start + records.size_; ++page) {
    records.pages_.push_back(pages_[page - (held_ / kPageSize)]);
  }
  return records;
}

void EventLog::drop_oldest() {
  if (next_ - lowest_ > settings_.capacity) lowest_ = next_ - settings_.capacity;
  const RecordId kept = lowest_ - std::min<RecordId>(lowest_ - held_, kSpareForSubscribers);
  for (RecordId page = held_ / kPageSize; page < kept / kPageSize; ++page) pages_.pop_front();
  held_ = kept;
}

void EventLog::wake_subscribers() {
  for (const auto& each : subscribers_) {
    const auto subscriber = each.lock();
    if (subscriber && subscriber->wake) std::exchange(subscriber->wake, nullptr)();
  }
}

}  // namespace alicorn::api
