// A connection's steps from the start of a reply to the next request.

#include <unistd.h>

#include <boost/beast/http/write.hpp>
#include <string>
#include <utility>

#include "http/transport/connection.h"

namespace alicorn::http {
namespace {

// When cores are short, writing a long reply must give way to scheduling. On Linux each thread has its own niceness.
void lower_thread_priority() {
  constexpr int kNiceness = 10;
  [[maybe_unused]] static thread_local const int once = nice(kNiceness);
}

}  // namespace

void Connection::write_header() {
  forget_request();
  if (!response_.rest && response_.body.size() <= kSmallMessageBytes) {
    response_.body.shrink_to_fit();
    release_shares();
    enter(Phase::Known);
  }
  reply_ = {static_cast<wire::status>(response_.status), version_};
  for (const auto& [name, value] : response_.headers) reply_.insert(name, value);
  if (is_temporary(response_.status)) {
    reply_.set(wire::field::retry_after, std::to_string(kRetryAfterSeconds));
  }
  if (!response_.rest) {
    reply_.content_length(response_.body.size());
  } else if (version_ >= kHttp11) {
    reply_.chunked(true);
  } else {
    keep_alive_ = false;  // Only the close can tell an older client where the body ends.
  }
  if (response_.when_ready) {
    keep_alive_ = false;
    await_hang_up({}, 0);
  }
  reply_.keep_alive(keep_alive_);
  serializer_ = std::make_unique<wire::response_serializer<wire::buffer_body>>(reply_);
  stream_.expires_after(limits().write_timeout);
  if (wants_body_) {
    write_chunk();
  } else {
    wire::async_write_header(stream_, *serializer_, then(&Connection::on_written));
  }
}

// This reads from the bare socket, which has no time limit, and keeps the connection alive while there is no data to
// send.
void Connection::await_hang_up(error_code error, std::size_t /*bytes*/) {
  if (error) {
    close();
  } else {
    input_.clear();
    stream_.socket().async_read_some(input_.prepare(kReadBytes), then(&Connection::await_hang_up));
  }
}

void Connection::await_more_data() {
  response_.when_ready([io_poster = server_.io_poster, weak = weak_from_this()] {
    io_poster->post([weak] {
      if (const auto self = weak.lock()) self->next_chunk();
    });
  });
}

void Connection::next_chunk() {
  response_.body.clear();
  if (response_.body.capacity() > kLargeReplyBytes) response_.body.shrink_to_fit();
  on_worker(
      server_.writers,
      [this] {
        lower_thread_priority();
        response_.fill_chunk();
      },
      &Connection::write_chunk);
}

void Connection::write_chunk() {
  if (response_.rest && response_.body.empty()) {
    if (response_.when_ready) {
      await_more_data();
    } else {
      next_chunk();
    }
    return;
  }
  reply_.body() = {.data = response_.body.empty() ? nullptr : response_.body.data(),
                   .size = response_.body.size(),
                   .more = response_.rest != nullptr};
  stream_.expires_after(response_.when_ready ? limits().live_write_timeout : limits().write_timeout);
  wire::async_write(stream_, *serializer_, then(&Connection::on_written));
}

void Connection::on_written(error_code error, std::size_t /*bytes*/) {
  if (error == wire::error::need_buffer) {
    next_chunk();
    return;
  }
  if (error || response_.when_ready) {
    close();
    return;
  }
  std::exchange(response_, {});  // An assignment would keep the body's memory.
  release_shares();
  enter(Phase::Known);
  if (!keep_alive_) {
    stream_.socket().shutdown(tcp::socket::shutdown_send, error);
    stream_.expires_after(kLinger);
    drain(error, 0);
  } else if (input_.size() > 0) {
    read_header();
  } else {
    await_request();
  }
}

// Closing with input unread would reset the connection, and the client would never see why it was refused.
void Connection::drain(error_code error, std::size_t bytes) {
  if (error) return;
  input_.clear();
  stream_.async_read_some(input_.prepare(bytes == 0 ? kReadBytes : input_.max_size()), then(&Connection::drain));
}

}  // namespace alicorn::http
