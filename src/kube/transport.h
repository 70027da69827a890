#pragma once

#include <chrono>
#include <memory>

#include "kube/access.h"
#include "kube/credentials.h"
#include "kube/request.h"

namespace alicorn::kube {

// A time on the monotonic clock.
using Moment = std::chrono::steady_clock::time_point;

// The network and the clock. Only wake() and now() are thread-safe. Handlers run only inside run_until(), where they
// may send and abandon.
class Transport {
 public:
  virtual ~Transport() = default;

  // A write is sent only once, unless its response has `resent` set. A request never uses a connection that was made
  // with another client certificate.
  virtual void send(RequestId id, Request request, const Credentials& credentials, ResponseHandlers handlers) = 0;
  // Ends a request, if it is still open, without calling its handlers. Its connection is not used again.
  virtual void abandon(RequestId id) = 0;
  // Starts to transmit the queued requests now. Call it before long work on this thread.
  virtual void flush() = 0;

  // Sleeps until something happens or the time has come, and calls the handlers that are due. May return early.
  virtual void run_until(Moment deadline) = 0;
  // Makes the present or next run_until() return.
  virtual void wake() = 0;
  virtual Moment now() const = 0;
};

// The transport uses libcurl, and HTTP/2 where the server offers it.
std::unique_ptr<Transport> make_curl_transport(Endpoint endpoint);

}  // namespace alicorn::kube
