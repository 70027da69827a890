#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "http/listen_address.h"

namespace alicorn::http {

enum class Status : std::uint16_t {
  Ok = 200,
  MovedPermanently = 301,
  NotModified = 304,
  TemporaryRedirect = 307,
  BadRequest = 400,
  Unauthorized = 401,
  Forbidden = 403,
  NotFound = 404,
  MethodNotAllowed = 405,
  ContentTooLarge = 413,
  UnsupportedMediaType = 415,
  TooManyRequests = 429,
  HeadersTooLarge = 431,
  InternalError = 500,
  BadGateway = 502,
  Unavailable = 503,
};

using Headers = std::vector<std::pair<std::string, std::string>>;

// A client certificate that has passed verification.
struct ClientCertificate {
  std::string authority;  // The issuer's key in the server's ClientAuthorities.
  std::string common_name;
};

struct Request {
  std::string method = "GET";
  std::string target;  // The path and query as sent.
  Headers headers;
  std::string body;
  std::string peer;     // The client's IP address.
  ListenAddress local;  // The IP address and port that the connection was made to.
  bool over_tls = false;
  std::optional<ClientCertificate> certificate;

  // The target without its query, and not decoded.
  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }

  // Returns the first value of a header, whatever the case of its name, or an empty string.
  std::string_view header(std::string_view name) const;
};

// Appends the next piece of a body, and says whether more follow. It is called only as fast as the client reads.
using BodyStream = std::function<bool(std::string& out)>;

struct Response {
  Status status = Status::Ok;
  Headers headers;
  std::string body;
  BodyStream rest;  // What follows `body`, if anything does.
  // If set, the body is live: each piece is sent as it comes, uncompressed, and `rest` may have nothing to add. The
  // server then passes a callback to this function, to be called once, from any thread, when there is more.
  std::function<void(std::function<void()>)> when_ready;

  // Moves pieces from `rest` to `body` until that holds a chunk's worth, or all there is for now.
  void fill_chunk();
};

// Makes a reply of one line of plain text.
Response text_response(Status status, std::string_view line);

// A handler is called on several threads at once.
using Handler = std::function<Response(const Request&)>;

}  // namespace alicorn::http
