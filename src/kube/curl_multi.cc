#include "kube/curl_multi.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "base/check.h"

namespace alicorn::kube {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

// An answer takes libcurl several steps, each of which sets a timer that is due at once.
constexpr int kMostTimerRounds = 4;
// libcurl's HTTP/2 code can keep received bytes without setting a timer, and a quiet socket would never release them.
constexpr Duration kSweepPeriod = std::chrono::seconds(1);

short poll_events_of(int interest) {
  return static_cast<short>(((interest & CURL_POLL_IN) != 0 ? POLLIN : 0) |
                            ((interest & CURL_POLL_OUT) != 0 ? POLLOUT : 0));
}

}  // namespace

CurlMulti::CurlMulti() : multi_(curl_multi_init()), wake_event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  check(multi_ != nullptr && wake_event_ >= 0, "libcurl starts");
  polled_.push_back({.fd = wake_event_, .events = POLLIN});
  curl_multi_setopt(multi_, CURLMOPT_SOCKETFUNCTION, on_interest);
  curl_multi_setopt(multi_, CURLMOPT_SOCKETDATA, this);
}

CurlMulti::~CurlMulti() {
  curl_multi_cleanup(multi_);
  close(wake_event_);
}

int CurlMulti::on_interest(CURL* /*easy*/, curl_socket_t socket, int interest, void* multi, void* /*socket_data*/) {
  std::vector<pollfd>& polled = static_cast<CurlMulti*>(multi)->polled_;
  std::erase_if(polled, [socket](const pollfd& each) { return each.fd == socket; });
  if (interest != CURL_POLL_REMOVE) polled.push_back({.fd = socket, .events = poll_events_of(interest)});
  return 0;
}

Moment CurlMulti::next_timer() const {
  long wait = 0;
  curl_multi_timeout(multi_, &wait);
  return wait < 0 ? Moment::max() : steady_clock::now() + milliseconds(wait);
}

void CurlMulti::run_timers() {
  int running = 0;
  for (int round = 0; round < kMostTimerRounds; ++round) {
    if (const Moment due = next_timer(); due > steady_clock::now()) return;
    curl_multi_socket_action(multi_, CURL_SOCKET_TIMEOUT, 0, &running);
  }
}

void CurlMulti::serve_sockets(Moment deadline) {
  const Duration wait = std::clamp<Duration>(deadline - steady_clock::now(), Duration::zero(), std::chrono::hours(1));
  std::vector<pollfd> polled = polled_;  // Serving a socket may change the set.
  poll(polled.data(), polled.size(), static_cast<int>(std::chrono::ceil<milliseconds>(wait).count()));
  const bool sweeps = steady_clock::now() >= next_sweep_;
  if (sweeps) next_sweep_ = steady_clock::now() + kSweepPeriod;
  for (const pollfd& each : polled) {
    if (each.revents == 0 && !sweeps) continue;
    if (eventfd_t wakes = 0; each.fd == wake_event_) {
      eventfd_read(wake_event_, &wakes);
    } else {
      int running = 0;
      curl_multi_socket_action(multi_, each.fd, 0, &running);
    }
  }
}

void CurlMulti::wake() const { eventfd_write(wake_event_, 1); }

}  // namespace alicorn::kube
