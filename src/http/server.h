#pragma once

#include <chrono>
#include <cstddef>
#include <expected>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <system_error>

#include "base/time.h"
#include "http/listen_address.h"
#include "http/message.h"

namespace alicorn::http {

struct Limits {
  std::size_t connections = 256;
  std::size_t header_bytes = std::size_t{32} << 10;
  std::size_t body_bytes = std::size_t{8} << 20;
  Duration header_timeout = std::chrono::seconds(10);
  Duration body_timeout = std::chrono::seconds(30);
  Duration write_timeout = std::chrono::seconds(30);  // For each chunk of a reply.
  Duration live_write_timeout = std::chrono::seconds(5);
  Duration idle_timeout = std::chrono::minutes(2);  // Between the requests of one connection.
};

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
  std::optional<TlsIdentity> tls;  // With it the port speaks TLS 1.2 or later, and nothing else.
};

// An HTTP/1.1 server. One thread moves all bytes without ever waiting for a client, and a few others run the handler.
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
