#pragma once

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/error.hpp>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

#include "http/limits.h"
#include "http/message.h"

namespace alicorn::http {

// Parses straight into a Request. Beast's own would set aside whatever length a client announces, and store any number
// of fields at many times their size.
class RequestParser final : public boost::beast::http::basic_parser<true> {
 public:
  enum class LongBody : std::uint8_t { Fail, KeepStart };

  RequestParser(Request& request, const Limits& limits, LongBody long_body)
      : request_(request), body_bytes_(limits.body_bytes) {
    header_limit(static_cast<std::uint32_t>(limits.header_bytes));
    body_limit(long_body == LongBody::Fail ? body_bytes_ : std::numeric_limits<std::uint64_t>::max());
  }

  unsigned version() const { return version_; }
  std::size_t most_fields() const { return request_.certificate ? kMostCertifiedHeaderFields : kMostHeaderFields; }
  // Whether the body is over the limit, so that only its start is kept.
  bool is_cut() const { return cut_; }

  // The size that the body may reach, once it is known not to be small.
  std::optional<std::size_t> large_body_bytes() const {
    const std::size_t known = content_length().value_or(request_.body.size());
    if (cut_ || known <= kSmallMessageBytes) return std::nullopt;
    return chunked() ? body_bytes_ : known;
  }

 private:
  using Text = boost::beast::string_view;
  using Error = boost::system::error_code;

  void on_request_impl(boost::beast::http::verb /*verb*/, Text method, Text target, int version,
                       Error& /*error*/) override {
    request_.method = method;
    request_.target = target;
    version_ = version;
  }

  void on_field_impl(boost::beast::http::field /*field*/, Text name, Text value, Error& error) override {
    if (in_body_) return;  // Trailer fields are ignored.
    if (request_.headers.size() == most_fields()) {
      error = boost::beast::http::error::header_limit;
    } else {
      request_.headers.emplace_back(name, value);
    }
  }

  void on_header_impl(Error& /*error*/) override {
    in_body_ = true;
    cut_ = content_length().value_or(0) > body_bytes_;
  }

  std::size_t on_body_impl(Text piece, Error& /*error*/) override {
    std::string& body = request_.body;
    cut_ = cut_ || body.size() + piece.size() > body_bytes_;
    if (!cut_ || body.size() < kSmallMessageBytes) body.append(piece);
    if (cut_ && body.size() > kSmallMessageBytes) body.resize(kSmallMessageBytes);
    return piece.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*left*/, Text piece, Error& error) override {
    return on_body_impl(piece, error);
  }

  void on_response_impl(int /*code*/, Text /*reason*/, int /*version*/, Error& /*error*/) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/, Error& /*error*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, Text /*extensions*/, Error& /*error*/) override {}
  void on_finish_impl(Error& /*error*/) override {}

  Request& request_;
  std::size_t body_bytes_;
  unsigned version_ = 0;
  bool in_body_ = false;
  bool cut_ = false;
};

}  // namespace alicorn::http
