#pragma once

#include <cstdint>
#include <expected>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/sorted_map.h"
#include "http/caller.h"
#include "http/limits.h"
#include "http/listen_address.h"
#include "http/message.h"

namespace alicorn::http {

// A certificate and its private key, in PEM.
struct TlsIdentity {
  std::string certificate;
  std::string key;
};

// PEM bundles by name. If there are any, clients are asked for a certificate, though none has to show one.
using ClientAuthorities = StringMap;

enum class Protocol : std::uint8_t { Plain, Tls };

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
  // Whose share a request uses. It is shown only the headers, and must never wait.
  std::function<Caller(const Request&)> caller_of = [](const Request& request) { return Caller{request.peer}; };
  // May change the target, once the headers are read and before anything else is asked. It must never wait either.
  std::function<void(Request&)> rewrite = [](Request& /*request*/) {};
  std::optional<TlsIdentity> tls;  // With it the first port speaks TLS 1.2 or later, and nothing else.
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

  // Where the first port is, as the system chose it.
  virtual ListenAddress address() const = 0;

  virtual std::string url() const = 0;

  // Opens a further port, with the same handler and within the same limits. A TLS port closes every connection until
  // there is a certificate to present. For the thread that started the server.
  virtual std::expected<ListenAddress, std::error_code> add_port(const ListenAddress& address, Protocol protocol) = 0;

  // Shows another certificate to new connections. Open ones go on, and after an error so does the old certificate.
  // The authorities hold from the next request on, on every connection.
  virtual std::expected<void, std::error_code> present(const TlsIdentity& identity,
                                                       const ClientAuthorities& authorities) = 0;

 protected:
  Server() = default;
};

}  // namespace alicorn::http
