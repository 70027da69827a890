// The ports: each listens, and hands every new socket to a Connection.

#include <algorithm>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/steady_timer.hpp>
#include <list>
#include <memory>
#include <thread>
#include <utility>

#include "http/descriptors.h"
#include "http/server.h"
#include "http/transport/connection.h"
#include "http/transport/server_state.h"

namespace alicorn::http {
namespace {

constexpr Duration kAcceptPause = std::chrono::milliseconds(100);

class Port {
 public:
  // Throws Asio's exception if the port cannot be opened.
  Port(ServerState& state, const ListenAddress& address, Protocol protocol) : state_(state), protocol_(protocol) {
    const tcp::endpoint endpoint = address.host.empty() ? all_interfaces(address.port) : resolve(address);
    acceptor_.open(endpoint.protocol());
    if (endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false));
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    acceptor_.bind(endpoint);
    acceptor_.listen();
    acceptor_.non_blocking(true);
    address_ = {.host = acceptor_.local_endpoint().address().to_string(), .port = acceptor_.local_endpoint().port()};
    asio::post(state_.io, [this] { accept(); });
  }

  const ListenAddress& address() const { return address_; }
  std::string url() const { return (protocol_ == Protocol::Tls ? "https://" : "http://") + to_string(address_); }

 private:
  tcp::endpoint all_interfaces(std::uint16_t port) {
    error_code no_ipv6;
    tcp::socket(state_.io).open(tcp::v6(), no_ipv6);
    return {no_ipv6 ? tcp::v4() : tcp::v6(), port};
  }

  // Prefers an IPv4 address of the name, since every client tries that.
  tcp::endpoint resolve(const ListenAddress& address) {
    const auto found =
        tcp::resolver(state_.io).resolve(address.host, std::to_string(address.port), tcp::resolver::numeric_service);
    const auto ipv4 =
        std::find_if(found.begin(), found.end(), [](const auto& entry) { return entry.endpoint().address().is_v4(); });
    return (ipv4 != found.end() ? ipv4 : found.begin())->endpoint();
  }

  void accept() {
    acceptor_.async_wait(tcp::acceptor::wait_read, [this](error_code /*error*/) {
      if (accept_some()) {
        accept();
      } else {  // Trying again at once would spin.
        pause_.expires_after(kAcceptPause);
        pause_.async_wait([this](error_code /*error*/) { accept(); });
      }
    });
  }

  // Accepts several connections, so that the backlog moves while others keep the thread busy, but few enough that each
  // is read before later ones can evict it. Returns false after an error that may persist.
  bool accept_some() {
    constexpr std::size_t kRoundsToBeRead = 16;
    const Limits& limits = state_.options.limits;
    const std::size_t spare = limits.connections.per_address - limits.requests.per_address;
    for (std::size_t count = 0; count <= spare / kRoundsToBeRead; ++count) {
      error_code error;
      tcp::endpoint peer;
      tcp::socket socket = acceptor_.accept(peer, error);
      if (error == asio::error::would_block) break;
      // The kernel reports this error even if no client waits. Only in the first round do we know that one does.
      if (error == asio::error::no_descriptors) return count > 0 || state_.connections.close_one();
      if (error) return false;
      Connection::serve(state_, std::move(socket), peer.address(), protocol_);
    }
    return true;
  }

  ServerState& state_;
  const Protocol protocol_;
  tcp::acceptor acceptor_{state_.io};
  asio::steady_timer pause_{state_.io};
  ListenAddress address_;
};

class BeastServer final : public Server {
 public:
  // Throws Asio's exception if the port or TLS cannot be set up.
  BeastServer(const ListenAddress& address, Handler handler, const ServerOptions& options)
      : state_{.handler = std::move(handler),
               .options = options,
               .tls = options.tls ? std::make_shared<TlsContext>(*options.tls, ClientAuthorities()) : nullptr} {
    while (state_.handler_groups.size() < options.serial.size()) {
      state_.handler_groups.emplace_back(Bound{.in_all = 1, .per_address = 1});
    }
    state_.handler_groups.emplace_back(options.limits.handlers);
    ports_.emplace_back(state_, address, options.tls ? Protocol::Tls : Protocol::Plain);
    thread_ = std::thread([this] { state_.io.run(); });
  }

  ~BeastServer() override {
    state_.io_poster->disconnect();
    state_.io.stop();
    thread_.join();
    for (FairPool* pool : {&state_.requests, &state_.large_bodies, &state_.large_replies}) pool->close();
    for (HandlerGroup& group : state_.handler_groups) group.slots.close();
    for (HandlerGroup& group : state_.handler_groups) group.threads.reset();
  }

  ListenAddress address() const override { return ports_.front().address(); }
  std::string url() const override { return ports_.front().url(); }

  std::expected<ListenAddress, std::error_code> add_port(const ListenAddress& address, Protocol protocol) override {
    try {
      return ports_.emplace_back(state_, address, protocol).address();
    } catch (const boost::system::system_error& failure) {
      return std::unexpected(failure.code());
    }
  }

  std::expected<void, std::error_code> set_certificate(const TlsIdentity& identity,
                                                       const ClientAuthorities& authorities) override {
    try {
      state_.tls = std::make_shared<TlsContext>(identity, authorities);
      return {};
    } catch (const boost::system::system_error& failure) {
      return std::unexpected(failure.code());
    }
  }

 private:
  ServerState state_;
  std::list<Port> ports_;
  std::thread thread_;
};

}  // namespace

std::expected<std::unique_ptr<Server>, std::error_code> Server::start(const ListenAddress& address, Handler handler,
                                                                      ServerOptions options) {
  options.limits = within_descriptors(options.limits, provide_descriptors(options.limits));
  try {
    return std::make_unique<BeastServer>(address, std::move(handler), options);
  } catch (const boost::system::system_error& failure) {
    return std::unexpected(failure.code());
  }
}

}  // namespace alicorn::http
