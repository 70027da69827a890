#pragma once

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/serializer.hpp>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "http/connection_table.h"
#include "http/fair_pool.h"
#include "http/message.h"
#include "http/slow_client_detector.h"
#include "http/transport/request_parser.h"
#include "http/transport/server_state.h"
#include "http/transport/stream.h"

namespace alicorn::http {

namespace wire = boost::beast::http;

// Each step starts one operation that leads to the next, so only one thread at a time touches a request or its reply.
// The connection closes when a step starts nothing. The exception is a live reply, during which a second operation
// waits for the client to hang up.
class Connection final : public FairPool::Holder, public std::enable_shared_from_this<Connection> {
 public:
  static void serve(ServerState& server, tcp::socket socket, const asio::ip::address& peer, Protocol protocol);

  Connection(ServerState& server, tcp::socket socket, std::string peer, ListenAddress local, Protocol protocol);

 private:
  using Phase = ConnectionTable::Phase;
  using Share = std::optional<FairPool::Share>;
  using Step = void (Connection::*)();
  using IoStep = void (Connection::*)(error_code, std::size_t);

  struct Wait {
    Share Connection::* share;
    Step next;
    // The reason for refusing the request after a long wait. If it is empty, the wait has no limit.
    std::string_view shortage;
    SlowClientDetector::Clock::time_point since = SlowClientDetector::Clock::now();
  };

  static constexpr std::size_t kReadBytes = 4 * kKiB;
  static constexpr unsigned kHttp11 = 11;

  static bool is_temporary(Status status) { return status == Status::TooManyRequests || status == Status::Unavailable; }
  const Limits& limits() const { return server_.options.limits; }

  // connection.cc: steps, shares and eviction.
  Stream::Done then(IoStep step);
  void on_worker(Workers& workers, std::function<void()> job, Step next);
  void await_share(const Wait& wait);
  void enter(Phase phase);
  void release_shares();
  void close();
  void on_granted() override { timer_.cancel(); }
  bool can_be_evicted() const override { return !in_handler_; }
  bool is_slow() const override { return stream_.is_slow(); }
  void evict() override;

  // read_request.cc
  void on_handshake(error_code error, std::size_t bytes);
  void await_request();
  void on_first_bytes(error_code error, std::size_t bytes);
  void read_header();
  void on_header(error_code error, std::size_t bytes);
  void read_body(error_code error, std::size_t bytes);
  void begin_large_body();
  void read_piece();
  void on_bad_request(error_code error);

  // handle_request.cc
  void on_request();
  void await_handler();
  void run_handler();
  void on_answered();
  bool answer(const std::function<std::optional<Response>(const Request&)>& handler);
  void refuse(Status status, std::string_view reason);
  void forget_request();

  // write_reply.cc
  void write_header();
  void await_hang_up(error_code error, std::size_t bytes);
  void await_more_data();
  void next_chunk();
  void write_chunk();
  void on_written(error_code error, std::size_t bytes);
  void drain(error_code error, std::size_t bytes);

  ServerState& server_;
  const std::string peer_;
  const ListenAddress local_;
  Caller caller_;  // The caller of the present request.
  Stream stream_;
  asio::steady_timer timer_;  // Times the wait for a share.
  boost::beast::flat_buffer input_;

  std::optional<ConnectionTable::Entry> entry_;  // Unset once the connection is closed.
  Share request_share_;
  Share body_share_;
  Share handler_share_;
  Share reply_share_;
  bool awaits_share_ = false;
  bool in_handler_ = false;

  Request request_;
  std::optional<RequestParser> parser_;
  HandlerGroup* handler_group_ = nullptr;
  unsigned version_ = kHttp11;
  bool expects_continue_ = false;
  bool keep_alive_ = false;
  bool wants_body_ = true;

  Response response_;
  wire::response<wire::buffer_body> reply_;
  std::unique_ptr<wire::response_serializer<wire::buffer_body>> serializer_;
};

}  // namespace alicorn::http
