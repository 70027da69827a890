#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/buffers_prefix.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/time.h"
#include "http/slow_client_detector.h"
#include "http/transport/tls_context.h"

// Only this folder includes Beast and Asio, which are slow to compile.
namespace alicorn::http {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

// A socket with time limits, with or without TLS. It erases the types of buffers and handlers, so that all of Beast is
// compiled once for both kinds, and all of TLS once for every caller.
class Stream {
 public:
  using executor_type = boost::beast::tcp_stream::executor_type;
  using Done = std::move_only_function<void(error_code, std::size_t)>;

  Stream(tcp::socket socket, std::shared_ptr<TlsContext> context, Duration grace)
      : plain_(std::move(socket)), context_(std::move(context)), slow_client_(grace) {
    if (context_) tls_.emplace(plain_, context_->for_handshakes());
  }

  executor_type get_executor() { return plain_.get_executor(); }
  tcp::socket& socket() { return plain_.socket(); }
  // Returns null if the connection has no TLS.
  const SSL* tls() { return tls_ ? tls_->native_handle() : nullptr; }
  void expires_after(Duration limit) { plain_.expires_after(limit); }
  void close() { plain_.close(); }
  bool is_slow() const { return slow_client_.is_slow(SlowClientDetector::Clock::now()); }
  void reset_rate() { slow_client_.reset(); }

  void async_handshake(Done done) {
    if (tls_) {
      tls_->async_handshake(asio::ssl::stream_base::server,
                            [done = std::move(done)](error_code error) mutable { done(error, 0); });
    } else {
      done({}, 0);
    }
  }

  template <typename Buffers, typename Then>
  void async_read_some(const Buffers& buffers, Then&& then) {
    read_into(boost::beast::buffers_front(buffers), measured(std::forward<Then>(then)));
  }

  template <typename Buffers, typename Then>
  void async_write_some(const Buffers& buffers, Then&& then) {
    const Pieces pieces(asio::buffer_sequence_begin(buffers), asio::buffer_sequence_end(buffers));
    write_pieces(pieces, measured(std::forward<Then>(then)));
  }

 private:
  using Pieces = std::vector<asio::const_buffer>;

  Done measured(Done done) {
    slow_client_.begin(SlowClientDetector::Clock::now());
    return [this, done = std::move(done)](error_code error, std::size_t bytes) mutable {
      slow_client_.end(SlowClientDetector::Clock::now(), bytes);
      done(error, bytes);
    };
  }

  void read_into(asio::mutable_buffer room, Done done) {
    if (tls_) {
      tls_->async_read_some(room, std::move(done));
    } else {
      plain_.async_read_some(room, std::move(done));
    }
  }

  void write_pieces(const Pieces& pieces, Done done) {
    if (tls_) {
      tls_->async_write_some(pieces, std::move(done));
    } else {
      plain_.async_write_some(pieces, std::move(done));
    }
  }

  boost::beast::tcp_stream plain_;
  std::shared_ptr<TlsContext> context_;
  SlowClientDetector slow_client_;
  std::optional<asio::ssl::stream<boost::beast::tcp_stream&>> tls_;
};

}  // namespace alicorn::http
