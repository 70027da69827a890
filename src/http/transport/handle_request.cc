// A connection's steps from a whole request to a reply for which there is room.

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "http/gzip.h"
#include "http/transport/connection.h"

namespace alicorn::http {
namespace {

bool is_large(const Response& response) {
  return !response.when_ready && (response.rest || response.body.size() > kLargeReplyBytes);
}

}  // namespace

void Connection::on_request() {
  const ServerOptions& options = server_.options;
  stream_.reset_rate();
  if (parser_->is_cut() ? answer(options.too_large) : options.at_once && answer(options.at_once)) {
    write_header();
    return;
  }
  request_share_.emplace(server_.requests, *this, caller_);
  request_share_->make_room(FairPool::Victims::SlowOrOverTheirShare);
  if (request_share_->granted()) {
    enter(Phase::Busy);
    const auto kind = std::ranges::find_if(options.serial, [this](const auto& is_of) { return is_of(request_); });
    handler_group_ = &server_.handler_groups.at(kind - options.serial.begin());
    await_handler();
  } else if (request_share_->exceeds_own_bound()) {
    refuse(Status::TooManyRequests,
           fmt::format("You have {} requests under way. Send fewer at a time.", limits().requests.per_address));
  } else {
    refuse(Status::Unavailable,
           fmt::format("The server has {} requests under way. Try again shortly.", limits().requests.in_all));
  }
}

void Connection::await_handler() {
  const bool serial = handler_group_ != &server_.handler_groups.back();
  handler_share_.emplace(handler_group_->slots, *this, caller_);
  await_share(
      {.share = &Connection::handler_share_,
       .next = &Connection::run_handler,
       .shortage = serial ? "Requests like this one run one at a time, and others wait. Try again shortly." : ""});
}

void Connection::run_handler() {
  in_handler_ = true;
  on_worker(*handler_group_->threads, [this] { answer(std::cref(server_.handler)); }, &Connection::on_answered);
}

void Connection::on_answered() {
  in_handler_ = false;
  handler_share_.reset();
  if (!is_large(response_)) {
    reply_share_.reset();
  } else if (!reply_share_) {
    reply_share_.emplace(server_.large_replies, *this, caller_);
    reply_share_->make_room(FairPool::Victims::Slow);
  }
  if (!reply_share_ || reply_share_->granted()) {
    write_header();
    return;
  }
  std::exchange(response_, {});  // Holding the reply while waiting would take the memory that is short.
  await_share({.share = &Connection::reply_share_,
               .next = &Connection::await_handler,
               .shortage = "Too many large replies are being read. Ask for fewer at a time, or try again shortly."});
}

// Returns false if the handler leaves the request to the next one.
bool Connection::answer(const std::function<std::optional<Response>(const Request&)>& handler) {
  try {
    std::optional<Response> response = handler(request_);
    if (!response) return false;
    response_ = std::move(*response);
    response_.fill_chunk();
    const bool whole = !response_.rest;
    if (accepts_gzip(request_.header("Accept-Encoding"))) compress(response_);
    if (whole) response_.fill_chunk();  // A streamed body is continued only once it has a share.
  } catch (const std::exception& failure) {
    spdlog::error("Could not answer {} {}: {}", request_.method, request_.target, failure.what());
    response_ = text_response(Status::InternalError, "The request failed inside the server. Its log says why.");
  }
  return true;
}

void Connection::refuse(Status status, std::string_view reason) {
  release_shares();
  response_ = is_temporary(status) ? server_.options.no_room(status, reason) : text_response(status, reason);
  keep_alive_ = false;
  wants_body_ = true;
  write_header();
}

// Assigning an empty string would keep the memory of the old one, and exchanging does not.
void Connection::forget_request() {
  parser_.reset();
  std::exchange(request_, {});
  body_share_.reset();
}

}  // namespace alicorn::http
