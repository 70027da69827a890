#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <expected>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "config/settings.h"
#include "model/record.h"

namespace alicorn::api {

using RecordId = std::uint64_t;

// The engine's newest records, numbered from 0. Thread-safe. Records are stored in pages and never change, so a reader
// takes the lock only to copy a few pointers, and reads without it.
class EventLog {
  static constexpr std::size_t kPageSize = 256;
  using Page = std::array<Record, kPageSize>;

 public:
  // Consecutive records. They stay readable after the log has dropped them.
  class Records {
   public:
    std::size_t size() const { return size_; }
    const Record& operator[](std::size_t i) const;

   private:
    friend class EventLog;
    std::vector<std::shared_ptr<const Page>> pages_;
    std::size_t skipped_ = 0;  // The slots to skip in the first page.
    std::size_t size_ = 0;
  };

  struct Batch {
    bool tracking = true;
    RecordId lowest = 0;  // The range of all IDs in the log. Both are 0 while the log is empty.
    RecordId highest = 0;
    Records records;
  };

  // An open stream. It counts against the limits for as long as it exists.
  struct Subscriber {
    std::string peer;
    Instant opened;
    RecordId next = 0;
    std::function<void()> wake;  // Only the log touches `next` and `wake`.
  };

  enum class Refusal : std::uint8_t { NotTracking, TooMany };

  // A subscriber may fall this far behind the oldest record that a batch can give.
  static constexpr std::size_t kSpareForSubscribers = 10'000;

  EventLog();

  void configure(const EventSettings& settings);
  void append(std::vector<Record> records);

  // Returns at most `count` records and at most the configured limit, or none if the log does not hold `start`.
  Batch read(RecordId start, std::uint64_t count) const;

  // Returns all records from `start` on, or from `lowest` if that is later.
  Batch read_from(RecordId start) const;
  Batch read_all() const { return read_from(0); }

  // The subscriber starts with the latest `past` records, or with all if the log holds fewer.
  std::expected<std::shared_ptr<Subscriber>, Refusal> subscribe(const std::string& peer, Instant now,
                                                                std::uint64_t past);
  // Returns the subscriber's next few records, if any. Returns nullopt once it has fallen too far behind, or tracking
  // has been switched off.
  std::optional<Records> advance(Subscriber& subscriber);
  // Calls `wake` once, when advance() has something to return: at once, or on the thread that changes the log. `wake`
  // must not use the log.
  void await(Subscriber& subscriber, std::function<void()> wake);
  // Returns each subscriber's peer address, and when its stream was opened.
  std::vector<std::pair<std::string, Instant>> subscribers() const;

  // A UUID that is new with each log, by which a client sees that the numbers have started again.
  const std::string& instance() const { return instance_; }

 private:
  Batch empty_batch() const;
  Records slice(RecordId start, std::uint64_t count) const;
  void drop_oldest();
  void wake_subscribers();

  std::string instance_;

  mutable std::mutex mutex_;
  EventSettings settings_;
  std::deque<std::shared_ptr<Page>> pages_;  // The first page holds the record with the ID held_.
  std::vector<std::weak_ptr<Subscriber>> subscribers_;
  RecordId held_ = 0;  // Records from held_ up to lowest_ are kept only for subscribers.
  RecordId lowest_ = 0;
  RecordId next_ = 0;
};

}  // namespace alicorn::api
