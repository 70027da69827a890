#pragma once

#include <expected>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "http/limits.h"
#include "http/listen_address.h"
#include "http/message.h"

namespace alicorn::http {

// A certificate and its private key, in PEM.
struct TlsIdentity {
  std::string certificate;
  std::string key;
};

struct ServerOptions {
  Limits limits;
  // Asked first, on the thread that moves all bytes, so it must never wait. What it answers, such as a probe, does not
  // queue behind slow handlers.
  std::function<std::optional<Response>(const Request&)> at_once;
  // Kinds of request that take much memory. Those of one kind are handled one at a time, on a thread of their own.
  std::vector<std::function<bool(const Request&)>> serial;
  // If set, it answers a body over the limit in place of a 413, and is given only its start. It must never wait either.
  Handler too_large;
  // Makes the reply to a request for which there is no room.
  std::function<Response(Status, std::string_view reason)> no_room = text_response;
  std::string origin_header;       // In which a proxy names its own client.
  std::optional<TlsIdentity> tls;  // With it the port speaks TLS 1.2 or later, and nothing else.
};

// An HTTP/1.1 server. One thread moves all bytes without ever waiting for a client, and a few others run the handler.
// A reply that finds no room is dropped and asked for again later, so the handler must change nothing.
class Server {
 public:
  static std::expected<std::unique_ptr<Server>, std::error_code> start(const ListenAddress& address, Handler handler,
                                                                       ServerOptions options = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  // Drops all connections, and waits for the handlers that are running.
  virtual ~Server() = default;

  // Where it listens, with the port that the system chose.
  virtual ListenAddress address() const = 0;

  virtual std::string url() const = 0;

  // Shows another certificate to new connections. Open ones go on, and after an error so does the old certificate.
  virtual std::expected<void, std::error_code> present(const TlsIdentity& identity) = 0;

 protected:
  Server() = default;
};

}  // namespace alicorn::http
