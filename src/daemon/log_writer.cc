#include "daemon/log_writer.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <thread>
#include <utility>

namespace alicorn {
namespace {

// Returns the part of the text that an error left unwritten.
std::string_view write_all(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(file, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN || errno == EINTR) {
      pollfd writable = {.fd = file, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else {
      break;
    }
  }
  return text;
}

}  // namespace

std::shared_ptr<LogWriter> LogWriter::start(int file, std::size_t buffer_bytes) {
  std::shared_ptr<LogWriter> writer(new LogWriter(file, buffer_bytes));
  std::thread([writer] { writer->run(); }).detach();
  return writer;
}

bool LogWriter::write(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  if (unwritten_bytes_ + line.size() > buffer_bytes_) {
    ++dropped_;
    return false;
  }
  waiting_ += line;
  unwritten_bytes_ += line.size();
  changed_.notify_all();
  return true;
}

void LogWriter::flush(Duration timeout) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, timeout, [this] { return unwritten_bytes_ == 0; });
}

void LogWriter::run() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [this] { return !waiting_.empty(); });
    const std::string lines = std::exchange(waiting_, {});
    lock.unlock();
    dropped_ += std::ranges::count(write_all(file_, lines), '\n');
    lock.lock();
    unwritten_bytes_ -= lines.size();
    changed_.notify_all();
  }
}

}  // namespace alicorn
