#pragma once

#include <curl/curl.h>
#include <poll.h>

#include <vector>

#include "kube/transport.h"

namespace alicorn::kube {

// A multi handle, driven by the readiness of its sockets. curl_multi_perform would make a system call for every open
// transfer each time, and most transfers are idle watches. Only wake() is thread-safe.
class CurlMulti {
 public:
  CurlMulti();
  CurlMulti(const CurlMulti&) = delete;
  CurlMulti& operator=(const CurlMulti&) = delete;
  ~CurlMulti();

  CURLM* get() const { return multi_; }

  // When libcurl next has work that waits for no socket, such as a new request.
  Moment next_timer() const;
  void run_timers();

  // Sleeps until a socket is ready, wake() is called or the time has come. Then serves the sockets that are ready.
  void serve_sockets(Moment deadline);
  void wake() const;

 private:
  static int on_interest(CURL* easy, curl_socket_t socket, int interest, void* multi, void* socket_data);

  CURLM* multi_;
  int wake_event_;
  std::vector<pollfd> polled_;  // The wake event, and libcurl's sockets.
  Moment next_sweep_;           // When every socket is served, ready or not.
};

}  // namespace alicorn::kube
