#include "http/transport/connection.h"

#include <netinet/tcp.h>
#include <spdlog/spdlog.h>
#include <sys/socket.h>

#include <boost/asio/post.hpp>
#include <exception>
#include <utility>

namespace alicorn::http {

void Connection::serve(ServerState& server, tcp::socket socket, const asio::ip::address& peer, Protocol protocol) {
  error_code error;
  const tcp::endpoint local = socket.local_endpoint(error);
  if (error || (protocol == Protocol::Tls && !server.tls.load())) return;
  socket.set_option(tcp::no_delay(true), error);
  if (error) return;
  // Left alone, the kernel queues megabytes for a client that does not read, and charges them to the container.
  const int most_unsent = kMostUnsentBytes;
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_unsent, sizeof most_unsent);

  server.connections.make_room_for(peer.to_string());
  const auto connection = std::make_shared<Connection>(
      server, std::move(socket), peer.to_string(), ListenAddress{local.address().to_string(), local.port()}, protocol);
  connection->stream_.expires_after(server.options.limits.header_timeout);
  connection->stream_.async_handshake(connection->then(&Connection::on_handshake));
}

Connection::Connection(ServerState& server, tcp::socket socket, std::string peer, ListenAddress local,
                       Protocol protocol)
    : server_(server),
      peer_(std::move(peer)),
      local_(std::move(local)),
      stream_(std::move(socket), protocol == Protocol::Tls ? server.tls.load() : nullptr, limits().grace),
      timer_(server.io),
      input_(limits().header_bytes + kReadBytes),
      entry_(std::in_place, server.connections, peer_, [this] { close(); }) {}

Stream::Done Connection::then(IoStep step) {
  return [self = shared_from_this(), step](error_code error, std::size_t bytes) {
    if (self->entry_) ((*self).*step)(error, bytes);
  };
}

// Runs a job that may take long, and then a step back on the I/O thread. The worker keeps no reference, since only the
// I/O thread may give shares back.
void Connection::on_worker(Workers& workers, std::function<void()> job, Step next) {
  workers.post([self = shared_from_this(), job = std::move(job), next]() mutable {
    try {
      job();
    } catch (const std::exception& failure) {
      spdlog::error("Could not finish a reply: {}", failure.what());
      next = &Connection::close;
    }
    asio::io_context& io = self->server_.io;
    asio::post(io, [self = std::move(self), next] {
      if (self->entry_) ((*self).*next)();
    });
  });
}

void Connection::await_share(const Wait& wait) {
  constexpr int kChecksPerGrace = 4;
  awaits_share_ = false;
  Share& share = this->*wait.share;
  if (!share) {
    refuse(Status::Unavailable, "The server is full, and other clients have less of it. Try again shortly.");
    return;
  }
  const Duration waited = SlowClientDetector::Clock::now() - wait.since;
  share->make_room(waited < limits().grace ? FairPool::Victims::Slow : FairPool::Victims::SlowOrOverTheirShare);
  if (share->granted()) {
    (this->*wait.next)();
  } else if (!wait.shortage.empty() && waited >= limits().queue_timeout) {
    refuse(Status::TooManyRequests, wait.shortage);
  } else {
    awaits_share_ = true;
    timer_.expires_after(limits().grace / kChecksPerGrace);
    timer_.async_wait([self = shared_from_this(), wait](error_code /*woken*/) {
      if (self->entry_) self->await_share(wait);
    });
  }
}

void Connection::enter(Phase phase) {
  if (entry_) entry_->enter(phase);
}

void Connection::release_shares() {
  for (Share* share : {&handler_share_, &reply_share_, &body_share_, &request_share_}) share->reset();
}

void Connection::close() {
  entry_.reset();
  release_shares();
  timer_.cancel();
  stream_.close();
}

// A request that only waits for a share is refused with a reason. Any other connection is closed.
void Connection::evict() {
  if (awaits_share_) {
    release_shares();
    enter(Phase::Known);
    timer_.cancel();
  } else {
    close();
  }
}

}  // namespace alicorn::http
