// A connection's steps up to the end of a request.

#include <fmt/core.h>

#include <algorithm>
#include <boost/asio/write.hpp>
#include <boost/beast/http/read.hpp>

#include "base/resource_map.h"
#include "http/text.h"
#include "http/transport/connection.h"

namespace alicorn::http {

void Connection::on_handshake(error_code error, std::size_t /*bytes*/) {
  if (!error) read_header();
}

void Connection::await_request() {
  input_.shrink_to_fit();
  stream_.expires_after(limits().idle_timeout);
  stream_.async_read_some(input_.prepare(kReadBytes), then(&Connection::on_first_bytes));
}

void Connection::on_first_bytes(error_code error, std::size_t bytes) {
  input_.commit(bytes);
  if (!error) read_header();
}

void Connection::read_header() {
  using enum RequestParser::LongBody;
  request_.peer = peer_;
  request_.local = local_;
  request_.over_tls = stream_.tls() != nullptr;
  if (request_.over_tls) request_.certificate = server_.tls.load()->verify_client(*stream_.tls());
  parser_.emplace(request_, limits(), server_.options.too_large ? KeepStart : Fail);
  stream_.expires_after(limits().header_timeout);
  wire::async_read_header(stream_, input_, *parser_, then(&Connection::on_header));
}

void Connection::on_header(error_code error, std::size_t /*bytes*/) {
  if (!error) {
    server_.options.rewrite(request_);
    caller_ = server_.options.caller_of(request_);
    version_ = parser_->version();
    keep_alive_ = parser_->keep_alive();
    wants_body_ = request_.method != "HEAD";
    expects_continue_ = equal_ignoring_case(request_.header("Expect"), "100-continue");
    parser_->eager(true);
    stream_.reset_rate();
    stream_.expires_after(limits().body_timeout);
  }
  read_body(error, 0);
}

void Connection::read_body(error_code error, std::size_t /*bytes*/) {
  if (error) {
    on_bad_request(error);
    return;
  }
  enter(Phase::Known);
  if (const auto bytes = parser_->large_body_bytes(); bytes && !body_share_) {
    body_share_.emplace(server_.large_bodies, *this, caller_, std::min(*bytes, limits().large_body_bytes.per_address));
    await_share({.share = &Connection::body_share_,
                 .next = &Connection::begin_large_body,
                 .shortage = "Too many large requests are under way. Send fewer at a time, or try again shortly."});
  } else {
    read_piece();
  }
}

void Connection::begin_large_body() {
  request_.body.reserve(parser_->large_body_bytes().value_or(0));
  input_.reserve(input_.max_size());
  stream_.reset_rate();
  stream_.expires_after(limits().body_timeout);
  read_piece();
}

void Connection::read_piece() {
  static constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
  if (parser_->is_done()) {
    on_request();
  } else if (std::exchange(expects_continue_, false)) {
    asio::async_write(stream_, asio::buffer(kContinue), then(&Connection::read_body));
  } else {
    if (parser_->is_cut()) input_.reserve(input_.max_size());
    wire::async_read_some(stream_, input_, *parser_, then(&Connection::read_body));
  }
}

void Connection::on_bad_request(error_code error) {
  const auto size = [](std::size_t bytes) { return format_amount(kMemory, static_cast<Amount>(bytes)); };
  if (error == wire::error::body_limit) {
    refuse(Status::ContentTooLarge,
           fmt::format("The request's body is over the limit of {} bytes. Send less.", size(limits().body_bytes)));
  } else if (error == wire::error::header_limit || error == wire::error::buffer_overflow) {
    refuse(Status::HeadersTooLarge,
           fmt::format("The request's headers are over the limit of {} bytes or {} fields. Send less.",
                       size(limits().header_bytes), parser_->most_fields()));
  } else if (error.category() == make_error_code(wire::error::bad_method).category() &&
             error != wire::error::end_of_stream) {
    refuse(Status::BadRequest, fmt::format("The request is not plain HTTP/1: {}.", error.message()));
  }
}

}  // namespace alicorn::http
