// The only file that includes Beast and Asio, which are slow to compile.

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/buffers_prefix.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "base/resource_map.h"
#include "http/gzip.h"
#include "http/server.h"
#include "http/text.h"

namespace alicorn::http {
namespace {

namespace asio = boost::asio;
namespace wire = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

// Handlers may wait long for the engine, so they are many, and replies under way have threads of their own.
constexpr std::size_t kHandlerThreads = 32;
constexpr std::size_t kWriterThreads = 2;
constexpr std::size_t kReadBytes = 4096;
constexpr unsigned kHttp11 = 11;
constexpr Duration kLinger = std::chrono::seconds(2);
constexpr Duration kAcceptPause = std::chrono::milliseconds(100);

// When cores are short, writing a long reply must give way to scheduling. On Linux each thread has its own niceness.
void give_way() {
  constexpr int kNiceness = 10;
  [[maybe_unused]] static thread_local const int once = nice(kNiceness);
}

// The way to the I/O thread for callers that may outlive the server.
class Doorbell {
 public:
  explicit Doorbell(asio::io_context& io) : io_(&io) {}

  void ring(std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    if (io_ != nullptr) asio::post(*io_, std::move(job));
  }

  void disconnect() {
    const std::lock_guard lock(mutex_);
    io_ = nullptr;
  }

 private:
  std::mutex mutex_;
  asio::io_context* io_;
};

using TlsContext = std::shared_ptr<asio::ssl::context>;

// Throws, as Asio does.
TlsContext tls_context_for(const TlsIdentity& identity) {
  auto context = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
  context->use_certificate_chain(asio::buffer(identity.certificate));
  context->use_private_key(asio::buffer(identity.key), asio::ssl::context::pem);
  return context;
}

// A socket with time limits, with or without TLS. It erases the types of buffers and handlers, so that all of Beast is
// compiled once for both kinds, and all of TLS once for every caller.
class Stream {
 public:
  using executor_type = boost::beast::tcp_stream::executor_type;
  using Done = std::move_only_function<void(error_code, std::size_t)>;

  Stream(tcp::socket socket, TlsContext context) : plain_(std::move(socket)), context_(std::move(context)) {
    if (context_) tls_.emplace(plain_, *context_);
  }

  executor_type get_executor() { return plain_.get_executor(); }
  tcp::socket& socket() { return plain_.socket(); }
  void expires_after(Duration limit) { plain_.expires_after(limit); }
  void close() { plain_.close(); }

  void async_handshake(Done done) {
    if (tls_) {
      tls_->async_handshake(asio::ssl::stream_base::server,
                            [done = std::move(done)](error_code error) mutable { done(error, 0); });
    } else {
      done({}, 0);
    }
  }

  template <typename Buffers, typename Then>
  void async_read_some(const Buffers& buffers, Then&& then) {
    read_into(boost::beast::buffers_front(buffers), std::forward<Then>(then));
  }

  template <typename Buffers, typename Then>
  void async_write_some(const Buffers& buffers, Then&& then) {
    const Pieces pieces(asio::buffer_sequence_begin(buffers), asio::buffer_sequence_end(buffers));
    write_pieces(pieces, std::forward<Then>(then));
  }

 private:
  using Pieces = std::vector<asio::const_buffer>;

  void read_into(asio::mutable_buffer room, Done done) {
    if (tls_) {
      tls_->async_read_some(room, std::move(done));
    } else {
      plain_.async_read_some(room, std::move(done));
    }
  }

  void write_pieces(const Pieces& pieces, Done done) {
    if (tls_) {
      tls_->async_write_some(pieces, std::move(done));
    } else {
      plain_.async_write_some(pieces, std::move(done));
    }
  }

  boost::beast::tcp_stream plain_;
  TlsContext context_;
  std::optional<asio::ssl::stream<boost::beast::tcp_stream&>> tls_;
};

// What all connections share. The order matters: the queued jobs of the pools and of `io` own connections.
struct Site {
  Handler handler;
  Limits limits;
  decltype(ServerOptions::at_once) at_once;
  std::atomic<TlsContext> tls;
  std::atomic<std::size_t> connections = 0;
  asio::io_context io{1};
  std::shared_ptr<Doorbell> doorbell = std::make_shared<Doorbell>(io);
  asio::thread_pool handlers{kHandlerThreads};
  asio::thread_pool writers{kWriterThreads};
};

// Each step starts one operation that leads to the next, so only one thread at a time touches a connection. It closes
// when a step starts nothing. Only beside a live reply does a second operation run, which waits for the client to go.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Site& site, tcp::socket socket) : site_(site), stream_(std::move(socket), site.tls.load()) {
    ++site_.connections;
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { --site_.connections; }

  void start() {
    if (site_.connections > 2 * site_.limits.connections) return;  // Refusals take up sockets too.
    stream_.expires_after(site_.limits.header_timeout);
    stream_.async_handshake(then(&Connection::on_handshake));
  }

 private:
  using Step = void (Connection::*)(error_code, std::size_t);

  Stream::Done then(Step step) {
    return [self = shared_from_this(), step](error_code error, std::size_t bytes) { ((*self).*step)(error, bytes); };
  }

  void on_handshake(error_code error, std::size_t /*bytes*/) {
    if (error) return;
    const std::size_t limit = site_.limits.connections;
    if (site_.connections <= limit) {
      read_header();
    } else {
      refuse(Status::Unavailable, fmt::format("All {} connections are in use. Try again shortly.", limit));
    }
  }

  void await_request() {
    stream_.expires_after(site_.limits.idle_timeout);
    stream_.async_read_some(input_.prepare(kReadBytes), then(&Connection::on_first_bytes));
  }

  void on_first_bytes(error_code error, std::size_t bytes) {
    input_.commit(bytes);
    if (!error) read_header();
  }

  void read_header() {
    parser_ = std::make_unique<wire::request_parser<wire::string_body>>();
    parser_->header_limit(static_cast<std::uint32_t>(site_.limits.header_bytes));
    parser_->body_limit(site_.limits.body_bytes);
    stream_.expires_after(site_.limits.header_timeout);
    wire::async_read_header(stream_, input_, *parser_, then(&Connection::on_header));
  }

  void on_header(error_code error, std::size_t /*bytes*/) {
    static constexpr std::string_view kGoAhead = "HTTP/1.1 100 Continue\r\n\r\n";
    stream_.expires_after(site_.limits.body_timeout);
    if (!error && equal_ignoring_case(parser_->get()[wire::field::expect], "100-continue")) {
      asio::async_write(stream_, asio::buffer(kGoAhead), then(&Connection::read_body));
    } else {
      read_body(error, 0);
    }
  }

  void read_body(error_code error, std::size_t /*bytes*/) {
    if (error) {
      on_bad_request(error);
    } else {
      wire::async_read(stream_, input_, *parser_, then(&Connection::on_request));
    }
  }

  void on_request(error_code error, std::size_t /*bytes*/) {
    if (error) {
      on_bad_request(error);
      return;
    }
    wire::request<wire::string_body> message = parser_->release();
    Request request = {
        .method = message.method_string(), .target = message.target(), .body = std::move(message.body())};
    for (const auto& field : message) request.headers.emplace_back(field.name_string(), field.value());
    request.peer = stream_.socket().remote_endpoint(error).address().to_string();
    version_ = message.version();
    keep_alive_ = message.keep_alive();
    wants_body_ = message.method() != wire::verb::head;
    if (site_.at_once && answer(request, site_.at_once)) {
      write_header();
      return;
    }
    on_worker(
        site_.handlers, [this, request = std::move(request)] { answer(request, site_.handler); },
        &Connection::write_header);
  }

  void on_bad_request(error_code error) {
    const auto size = [](std::size_t bytes) { return format_amount(kMemory, static_cast<Amount>(bytes)); };
    if (error == wire::error::body_limit) {
      refuse(Status::ContentTooLarge, fmt::format("The request's body is over the limit of {} bytes. Send less.",
                                                  size(site_.limits.body_bytes)));
    } else if (error == wire::error::header_limit) {
      refuse(Status::HeadersTooLarge, fmt::format("The request's headers are over the limit of {} bytes. Send less.",
                                                  size(site_.limits.header_bytes)));
    } else if (error.category() == make_error_code(wire::error::bad_method).category() &&
               error != wire::error::end_of_stream) {
      refuse(Status::BadRequest, fmt::format("The request is not plain HTTP/1: {}.", error.message()));
    }
  }

  void refuse(Status status, const std::string& reason) {
    response_ = text_response(status, reason);
    keep_alive_ = false;
    wants_body_ = true;
    write_header();
  }

  // False if the handler passes the request on.
  bool answer(const Request& request, const auto& handler) {
    try {
      std::optional<Response> response = handler(request);
      if (!response) return false;
      response_ = std::move(*response);
      if (accepts_gzip(request.header("Accept-Encoding"))) compress(response_);
      response_.fill_chunk();
    } catch (const std::exception& failure) {
      spdlog::error("Could not answer {} {}: {}", request.method, request.target, failure.what());
      response_ = text_response(Status::InternalError, "The request failed inside the server. Its log says why.");
    }
    return true;
  }

  // Runs a job that may take long, and then a step back on the I/O thread.
  void on_worker(asio::thread_pool& pool, std::function<void()> job, void (Connection::*next)()) {
    asio::post(pool, [self = shared_from_this(), job = std::move(job), next] {
      try {
        job();
        asio::post(self->site_.io, [self, next] { ((*self).*next)(); });
      } catch (const std::exception& failure) {
        spdlog::error("Could not finish a reply: {}", failure.what());
        asio::post(self->site_.io, [self] { self->stream_.close(); });
      }
    });
  }

  void write_header() {
    reply_ = {static_cast<wire::status>(response_.status), version_};
    for (const auto& [name, value] : response_.headers) reply_.insert(name, value);
    if (!response_.rest) {
      reply_.content_length(response_.body.size());
    } else if (version_ >= kHttp11) {
      reply_.chunked(true);
    } else {
      keep_alive_ = false;  // Only the close can tell an older client where the body ends.
    }
    if (response_.when_ready) {
      keep_alive_ = false;
      await_hang_up({}, 0);
    }
    reply_.keep_alive(keep_alive_);
    serializer_ = std::make_unique<wire::response_serializer<wire::buffer_body>>(reply_);
    stream_.expires_after(site_.limits.write_timeout);
    if (wants_body_) {
      write_chunk();
    } else {
      wire::async_write_header(stream_, *serializer_, then(&Connection::on_written));
    }
  }

  // It reads from the bare socket, which has no time limit, and keeps the connection alive while there is no news.
  void await_hang_up(error_code error, std::size_t /*bytes*/) {
    if (error) {
      stream_.close();
    } else {
      stream_.socket().async_read_some(input_.prepare(kReadBytes), then(&Connection::await_hang_up));
    }
  }

  void await_news() {
    response_.when_ready([doorbell = site_.doorbell, weak = weak_from_this()] {
      doorbell->ring([weak] {
        if (const auto self = weak.lock()) self->next_chunk();
      });
    });
  }

  void next_chunk() {
    response_.body.clear();
    on_worker(
        site_.writers,
        [this] {
          give_way();
          response_.fill_chunk();
        },
        &Connection::write_chunk);
  }

  void write_chunk() {
    if (response_.when_ready && response_.rest && response_.body.empty()) {
      await_news();
      return;
    }
    reply_.body() = {.data = response_.body.empty() ? nullptr : response_.body.data(),
                     .size = response_.body.size(),
                     .more = response_.rest != nullptr};
    stream_.expires_after(response_.when_ready ? site_.limits.live_write_timeout : site_.limits.write_timeout);
    wire::async_write(stream_, *serializer_, then(&Connection::on_written));
  }

  void on_written(error_code error, std::size_t /*bytes*/) {
    if (error == wire::error::need_buffer) {
      next_chunk();
      return;
    }
    if (response_.when_ready) {
      stream_.close();
      return;
    }
    response_ = {};
    if (error) return;
    if (!keep_alive_) {
      stream_.socket().shutdown(tcp::socket::shutdown_send, error);
      stream_.expires_after(kLinger);
      drain(error, 0);
    } else if (input_.size() > 0) {
      read_header();
    } else {
      await_request();
    }
  }

  // Closing with input unread would reset the connection, and the client would never see why it was refused.
  void drain(error_code error, std::size_t /*bytes*/) {
    if (!error) stream_.async_read_some(input_.prepare(kReadBytes), then(&Connection::drain));
  }

  Site& site_;
  Stream stream_;
  boost::beast::flat_buffer input_;
  std::unique_ptr<wire::request_parser<wire::string_body>> parser_;
  unsigned version_ = kHttp11;
  bool keep_alive_ = false;
  bool wants_body_ = true;
  Response response_;
  wire::response<wire::buffer_body> reply_;
  std::unique_ptr<wire::response_serializer<wire::buffer_body>> serializer_;
};

class BeastServer final : public Server {
 public:
  BeastServer(Handler handler, ServerOptions options)
      : site_{.handler = std::move(handler),
              .limits = options.limits,
              .at_once = std::move(options.at_once),
              .tls = options.tls ? tls_context_for(*options.tls) : nullptr} {}

  ~BeastServer() override {
    site_.doorbell->disconnect();
    site_.io.stop();
    if (thread_.joinable()) thread_.join();
    for (asio::thread_pool* pool : {&site_.handlers, &site_.writers}) {
      pool->stop();
      pool->join();
    }
  }

  // Throws, as Asio does.
  void listen(const ListenAddress& address) {
    const tcp::endpoint endpoint = address.host.empty() ? all_interfaces(address.port) : resolve(address);
    acceptor_.open(endpoint.protocol());
    if (endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false));
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    acceptor_.bind(endpoint);
    acceptor_.listen();
    address_ = {.host = acceptor_.local_endpoint().address().to_string(), .port = acceptor_.local_endpoint().port()};
    accept();
    thread_ = std::thread([this] { site_.io.run(); });
  }

  ListenAddress address() const override { return address_; }

  std::string url() const override { return (site_.tls.load() ? "https://" : "http://") + to_string(address_); }

  std::expected<void, std::error_code> present(const TlsIdentity& identity) override {
    try {
      site_.tls = tls_context_for(identity);
      return {};
    } catch (const boost::system::system_error& failure) {
      return std::unexpected(failure.code());
    }
  }

 private:
  tcp::endpoint all_interfaces(std::uint16_t port) {
    error_code no_ipv6;
    tcp::socket(site_.io).open(tcp::v6(), no_ipv6);
    return {no_ipv6 ? tcp::v4() : tcp::v6(), port};
  }

  // Of a name's addresses an IPv4 one is best: every client tries it.
  tcp::endpoint resolve(const ListenAddress& address) {
    const auto found =
        tcp::resolver(site_.io).resolve(address.host, std::to_string(address.port), tcp::resolver::numeric_service);
    const auto ipv4 =
        std::find_if(found.begin(), found.end(), [](const auto& entry) { return entry.endpoint().address().is_v4(); });
    return (ipv4 != found.end() ? ipv4 : found.begin())->endpoint();
  }

  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (error) {  // Out of descriptors, most likely: trying again at once would spin.
        pause_.expires_after(kAcceptPause);
        pause_.async_wait([this](error_code /*error*/) { accept(); });
        return;
      }
      socket.set_option(tcp::no_delay(true), error);
      if (!error) std::make_shared<Connection>(site_, std::move(socket))->start();
      accept();
    });
  }

  Site site_;
  tcp::acceptor acceptor_{site_.io};
  asio::steady_timer pause_{site_.io};
  ListenAddress address_;
  std::thread thread_;
};

}  // namespace

std::expected<std::unique_ptr<Server>, std::error_code> Server::start(const ListenAddress& address, Handler handler,
                                                                      ServerOptions options) {
  try {
    auto server = std::make_unique<BeastServer>(std::move(handler), std::move(options));
    server->listen(address);
    return server;
  } catch (const boost::system::system_error& failure) {
    return std::unexpected(failure.code());
  }
}

}  // namespace alicorn::http
