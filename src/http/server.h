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
  // Called first, on the I/O thread, so it must never block. What it answers, such as a probe, does not queue behind
  // slow handlers.
  std::function<std::optional<Response>(const Request&)> at_once;
  // Kinds of request that take much memory. Requests of one kind are handled one at a time, on a thread of their own.
  std::vector<std::function<bool(const Request&)>> serial;
  // If set, this handler answers a body over the limit in place of a 413, and gets only the body's start. It must never
  // block.
  Handler too_large;
  // Makes the reply to a request for which there is no room.
  std::function<Response(Status, std::string_view reason)> no_room = text_response;
  // Returns whose share of the server a request uses. It gets only the headers, and must never block.
  std::function<Caller(const Request&)> caller_of = [](const Request& request) { return Caller{request.peer}; };
  // May change the target, after the headers are read and before any other callback. It must never block.
  std::function<void(Request&)> rewrite = [](Request& /*request*/) {};
  std::optional<TlsIdentity> tls;  // If set, the first port speaks only TLS 1.2 or later.
};

// An HTTP/1.1 server. One thread does all I/O without ever waiting for a client, and a few others run the handler. A
// reply that finds no room is dropped and the handler is run again later, so the handler must change nothing.
class Server {
 public:
  static std::expected<std::unique_ptr<Server>, std::error_code> start(const ListenAddress& address, Handler handler,
                                                                       ServerOptions options = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  // Drops all connections, and waits for the handlers that are running.
  virtual ~Server() = default;

  // Returns the address of the first port, with the number that the system chose.
  virtual ListenAddress address() const = 0;

  virtual std::string url() const = 0;

  // Opens a further port, with the same handler and within the same limits. A TLS port closes every connection until
  // there is a certificate to present. Call it on the thread that started the server.
  virtual std::expected<ListenAddress, std::error_code> add_port(const ListenAddress& address, Protocol protocol) = 0;

  // Presents another certificate to new connections. Open connections go on, and after an error the old certificate
  // stays. The authorities apply to every connection from its next request on.
  virtual std::expected<void, std::error_code> set_certificate(const TlsIdentity& identity,
                                                               const ClientAuthorities& authorities) = 0;

 protected:
  Server() = default;
};

}  // namespace alicorn::http
