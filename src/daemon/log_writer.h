#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "base/time.h"

namespace alicorn {

// Writes lines to a file on a thread of its own, so that a pipe which nobody reads blocks no other thread. Lines that
// do not fit its buffer are dropped and counted. Thread-safe.
class LogWriter {
 public:
  // The thread shares the writer and lasts as long as the process, since it may be stuck in a write for good.
  static std::shared_ptr<LogWriter> start(int file, std::size_t buffer_bytes);

  // Returns false if the line was dropped.
  bool write(std::string_view line);
  // Returns when every line has been written, or the timeout has passed.
  void flush(Duration timeout);
  std::uint64_t dropped() const { return dropped_; }

 private:
  LogWriter(int file, std::size_t buffer_bytes) : file_(file), buffer_bytes_(buffer_bytes) {}
  [[noreturn]] void run();

  const int file_;
  const std::size_t buffer_bytes_;
  std::atomic<std::uint64_t> dropped_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::string waiting_;
  std::size_t unwritten_bytes_ = 0;  // The bytes that wait, and those of the write under way.
};

}  // namespace alicorn
