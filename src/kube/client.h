#pragma once

#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kube/access.h"
#include "kube/credentials.h"
#include "kube/event_loop.h"
#include "kube/request.h"

namespace alicorn::kube {

// Sends requests with current credentials. It renews them when they expire and after a 401, but repeats no request.
class Client {
 public:
  // `on_stale` is told why credentials could not be renewed. The last good ones then stay in use.
  Client(EventLoop& loop, Identity identity, std::function<void(const std::string&)> on_stale);

  // No handler runs before this returns, and on_end runs exactly once unless the request is abandoned.
  RequestId send(Request request, ResponseHandlers handlers);
  void abandon(RequestId id);

  EventLoop& loop() { return loop_; }

 private:
  struct Call {
    RequestId id;
    Request request;
    ResponseHandlers handlers;
    Moment made;
  };

  void renew();
  void on_renewed(std::expected<Credentials, std::string> fetched);
  void transmit(Call call, const Credentials& credentials);

  EventLoop& loop_;
  const Identity identity_;
  std::function<void(const std::string&)> on_stale_;
  std::uint64_t last_id_ = 0;

  std::optional<Credentials> credentials_;
  Moment fetched_at_;
  Moment renew_at_ = Moment::min();
  std::vector<Call> awaiting_credentials_;
  SideThread fetcher_;
};

}  // namespace alicorn::kube
