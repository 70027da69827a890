#pragma once

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "http/connection_table.h"
#include "http/fair_pool.h"
#include "http/server.h"
#include "http/transport/stream.h"
#include "http/workers.h"

namespace alicorn::http {

// Posts jobs to the I/O thread, for callers that may outlive the server.
class IoPoster {
 public:
  explicit IoPoster(asio::io_context& io) : io_(&io) {}

  void post(std::function<void()> job) {
    const std::scoped_lock lock(mutex_);
    if (io_ != nullptr) asio::post(*io_, std::move(job));
  }

  void disconnect() {
    const std::scoped_lock lock(mutex_);
    io_ = nullptr;
  }

 private:
  std::mutex mutex_;
  asio::io_context* io_;
};

// Threads that run the handler, and the pool that shares them between callers.
struct HandlerGroup {
  explicit HandlerGroup(Bound bound) : slots(bound), threads(std::in_place, bound.in_all) {}

  FairPool slots;
  std::optional<Workers> threads;  // Unset once the server has stopped.
};

// What all connections share. The order matters: the queued jobs of `io` and `writers` own connections, and those hold
// shares of the pools.
struct ServerState {
  // Replies under way have threads of their own, so that they never wait for a handler.
  static constexpr std::size_t kWriterThreads = 2;

  Handler handler;
  ServerOptions options;
  std::atomic<std::shared_ptr<TlsContext>> tls;
  ConnectionTable connections{options.limits.connections};
  FairPool requests{options.limits.requests};
  FairPool large_bodies{options.limits.large_body_bytes};
  FairPool large_replies{options.limits.large_replies};
  std::deque<HandlerGroup> handler_groups;  // One group for each serial kind, and the last for all other requests.
  asio::io_context io{1};
  std::shared_ptr<IoPoster> io_poster = std::make_shared<IoPoster>(io);
  Workers writers{kWriterThreads};
};

}  // namespace alicorn::http
