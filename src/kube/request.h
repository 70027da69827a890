#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.h"

namespace alicorn::kube {

enum class RequestId : std::uint64_t {};

using Query = std::vector<std::pair<std::string, std::string>>;  // Not yet percent-encoded.

struct Request {
  // Requests with the same connection name share a connection, and others never do.
  std::string connection;
  std::string method = "GET";
  std::string path;
  Query query;
  std::string_view accept = "application/json";  // It points to a string literal.
  std::string content_type;
  std::string body;
  // When the server must give up, counted from the first copy: a resent copy asks for the time that is left.
  std::optional<Duration> server_timeout;
  Duration deadline = std::chrono::seconds(70);  // The server gives up after 60 s, unless told otherwise.
  Duration longest_wait = Duration::max();       // A request that waits longer for credentials fails unsent.
  std::size_t likely_answer_bytes = 0;
  bool accepts_gzip = false;
  bool wants_date = false;
  bool wants_warning = false;
  bool success_needs_no_body = false;  // If set, a connection that breaks after a 2xx status is no failure.
  bool in_bulk = false;                // The answer can wait a little, to be read together with others.
};

// Why no complete answer came.
enum class Failure : std::uint8_t {
  None,
  NoCredentials,
  Unreachable,  // No address, no route, or nobody listening.
  Untrusted,    // The server's certificate did not pass.
  Handshake,    // Any other TLS error, including a refusal of our own certificate.
  TimedOut,
  Broken,
};

namespace status {
constexpr int kOk = 200;
constexpr int kBadRequest = 400;
constexpr int kUnauthorized = 401;
constexpr int kForbidden = 403;
constexpr int kNotFound = 404;
constexpr int kConflict = 409;
constexpr int kGone = 410;
constexpr int kUnprocessable = 422;
constexpr int kTooManyRequests = 429;
}  // namespace status

struct Response {
  int status = 0;  // 0 after a failure.
  std::string body;
  Duration retry_after{};
  std::optional<Instant> date;  // The server's time, in whole seconds. Set only for wants_date.
  std::string warning;          // The text of the first Warning header. Set only for wants_warning.

  Failure failure = Failure::None;
  std::string failure_text;
  bool sent = true;     // False only if the server cannot have seen the request.
  bool resent = false;  // The answer is to a second copy of the request, and says nothing of the first.

  bool ok() const { return status / 100 == 2; }
  bool server_error() const { return status / 100 == 5; }
};

struct ResponseHandlers {
  // If set, this gets the first 2 KiB of a successful answer as soon as they arrive. It is not called for a shorter
  // answer.
  std::function<void(std::string_view)> on_first_bytes;
  // If set, this gets the body of a successful answer piece by piece, and the response has no body.
  std::function<void(std::string_view)> on_data;
  std::function<void(Response)> on_end;
};

}  // namespace alicorn::kube
