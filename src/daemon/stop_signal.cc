#include "daemon/stop_signal.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>

#include "base/check.h"

namespace alicorn {
namespace {

// A handler, unlike a blocked signal, is not inherited by the credential plugins that we start.
std::atomic<int> event_of_handler = -1;

void on_stop_signal(int /*signal*/) {
  const int interrupted_errno = errno;
  eventfd_write(event_of_handler, 1);
  errno = interrupted_errno;
}

void handle_stop_signals(void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
}

// The event is never read, so it stays set for every later wait.
bool event_is_set(int event, int timeout_ms) {
  pollfd watched = {.fd = event, .events = POLLIN};
  int ready = poll(&watched, 1, timeout_ms);
  while (ready < 0 && errno == EINTR) ready = poll(&watched, 1, timeout_ms);
  return ready > 0;
}

}  // namespace

StopSignal::StopSignal() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  check(event_ >= 0, "the kernel gave no eventfd");
  check(event_of_handler.exchange(event_) < 0, "a StopSignal already exists");
  handle_stop_signals(on_stop_signal);
  std::signal(SIGPIPE, SIG_IGN);
}

StopSignal::~StopSignal() {
  handle_stop_signals(SIG_DFL);
  event_of_handler = -1;
  close(event_);
}

void StopSignal::request() const { eventfd_write(event_, 1); }

void StopSignal::wait() const { event_is_set(event_, -1); }

bool StopSignal::wait_for(Duration timeout) const {
  return event_is_set(event_, static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(timeout).count()));
}

}  // namespace alicorn
