#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "config/settings.h"
#include "model/record.h"

namespace alicorn::api {

using RecordId = std::uint64_t;

// The engine's newest records, numbered from 0. Any thread may use it. Records lie in pages and never change, so a
// reader takes the lock only to copy a few pointers, and reads without it.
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
    std::size_t skipped_ = 0;  // Of the first page.
    std::size_t size_ = 0;
  };

  struct Batch {
    bool tracking = true;
    RecordId lowest = 0;  // Of all that the log holds. Both are 0 while it is empty.
    RecordId highest = 0;
    Records records;
  };

  EventLog();

  void configure(const EventSettings& settings);
  void append(std::vector<Record> records);

  // At most `count` records and at most the configured limit. None, unless the log holds `start`.
  Batch read(RecordId start, std::uint64_t count) const;

  // A UUID that is new with each log, by which a client sees that the numbers have started again.
  const std::string& instance() const { return instance_; }

 private:
  void drop_oldest();

  std::string instance_;

  mutable std::mutex mutex_;
  EventSettings settings_;
  std::deque<std::shared_ptr<Page>> pages_;  // The first has the slot of lowest_.
  RecordId lowest_ = 0;
  RecordId next_ = 0;
};

}  // namespace alicorn::api
