#include "http/server.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <deque>
#include <future>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "http/client.h"

namespace alicorn::http {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr std::size_t kPieces = 100;
constexpr std::size_t kPieceBytes = 10'000;

Response sample_site(const Request& request) {
  if (request.target == "/throws") throw std::runtime_error("on purpose");
  if (request.target == "/endless" || request.target == "/large") {
    return {.rest = [endless = request.target == "/endless", sent = std::size_t{0}](std::string& out) mutable {
      out.append(kPieceBytes, '#');
      return endless || ++sent < kPieces;
    }};
  }
  return {.body = fmt::format("<{} {} {}>", request.method, request.target, request.body.size())};
}

class ServerTest : public testing::Test {
 protected:
  std::uint16_t start(const Limits& limits = {}, Handler handler = sample_site) {
    server_ = Server::start({.host = "127.0.0.1"}, std::move(handler), {.limits = limits}).value();
    return server_->address().port;
  }

  static std::string exchange(std::uint16_t port, const std::string& request) {
    const Client client(port);
    client.send(request);
    return client.read_until_closed();
  }

  static std::string get(std::uint16_t port, const std::string& target, const std::string& headers = "") {
    return exchange(port, fmt::format("GET {} HTTP/1.1\r\nConnection: close\r\n{}\r\n", target, headers));
  }

  std::unique_ptr<Server> server_;
};

TEST_F(ServerTest, KeepsAConnectionForFurtherAndPipelinedRequests) {
  const Client client(start());
  client.send("GET /a HTTP/1.1\r\n\r\n");
  EXPECT_THAT(client.read_through(">"), EndsWith("Content-Length: 10\r\n\r\n<GET /a 0>"));
  client.send("POST /b HTTP/1.1\r\nContent-Length: 3\r\n\r\nabcGET /c HTTP/1.1\r\nConnection: close\r\n\r\n");
  EXPECT_THAT(client.read_until_closed(), AllOf(HasSubstr("<POST /b 3>"), EndsWith("<GET /c 0>")));
}

TEST_F(ServerTest, SendsNoBodyForHead) {
  EXPECT_THAT(exchange(start(), "HEAD /a HTTP/1.1\r\nConnection: close\r\n\r\n"),
              AllOf(HasSubstr("Content-Length: 11"), EndsWith("\r\n\r\n")));
}

TEST_F(ServerTest, StreamsALargeReplyInChunksAndGoesOn) {
  const Client client(start());
  client.send("GET /large HTTP/1.1\r\n\r\nGET /after HTTP/1.1\r\nConnection: close\r\n\r\n");
  const std::string reply = client.read_until_closed();
  EXPECT_TRUE(reply.contains("Transfer-Encoding: chunked"));
  EXPECT_TRUE(reply.contains("#\r\n0\r\n\r\nHTTP/1.1 200"));
  EXPECT_EQ(std::ranges::count(reply, '#'), kPieces * kPieceBytes);
}

TEST_F(ServerTest, EndsALargeReplyToAnOldClientByClosing) {
  const std::string reply = exchange(start(), "GET /large HTTP/1.0\r\nConnection: keep-alive\r\n\r\n");
  EXPECT_TRUE(reply.ends_with("\r\n\r\n" + std::string(kPieces * kPieceBytes, '#')));
}

TEST_F(ServerTest, CompressesOnRequest) {
  const std::string reply = get(start(), "/large", "accept-encoding: gzip\r\n");
  EXPECT_TRUE(reply.contains("Content-Encoding: gzip"));
  EXPECT_LT(reply.size(), kPieceBytes);
}

TEST_F(ServerTest, TakesABodyUpToTheLimitAndSaysWhyNotMore) {
  const std::uint16_t port = start();
  const auto post = [port](std::size_t size) {
    return exchange(port, fmt::format("POST / HTTP/1.1\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", size,
                                      std::string(size, 'x')));
  };
  EXPECT_THAT(post(8 << 20), EndsWith("<POST / 8388608>"));
  EXPECT_THAT(post((8 << 20) + 1), AllOf(StartsWith("HTTP/1.1 413"), HasSubstr("limit of 8Mi bytes")));
}

TEST_F(ServerTest, LimitsAChunkedBodyToo) {
  EXPECT_THAT(exchange(start({.body_bytes = 4}),
                       "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n3\r\nabc\r\n0\r\n\r\n"),
              StartsWith("HTTP/1.1 413"));
}

TEST_F(ServerTest, InvitesTheBodyOfAClientThatWaits) {
  const Client client(start());
  client.send("POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
  EXPECT_EQ(client.read_through("\r\n\r\n"), "HTTP/1.1 100 Continue\r\n\r\n");
  client.send("ab");
  EXPECT_THAT(client.read_through(">"), EndsWith("<POST / 2>"));
}

TEST_F(ServerTest, RefusesHugeHeadersAndWhatIsNotHttp) {
  const std::uint16_t port = start();
  EXPECT_THAT(get(port, "/", "Cookie: " + std::string(100'000, 'x') + "\r\n"), StartsWith("HTTP/1.1 431"));
  std::string fields;
  for (std::size_t i = 0; i < kMostHeaderFields; ++i) fields += "a:\r\n";
  EXPECT_THAT(get(port, "/", fields), AllOf(StartsWith("HTTP/1.1 431"), HasSubstr("200 fields")));
  EXPECT_THAT(exchange(port, "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1;" + std::string(100'000, 'x')),
              StartsWith("HTTP/1.1 431"));
  EXPECT_THAT(exchange(port, "\x16\x03\x01 hello\r\n\r\n"), StartsWith("HTTP/1.1 400"));
}

TEST_F(ServerTest, DropsAClientThatNeverFinishesItsHeaders) {
  EXPECT_EQ(exchange(start({.header_timeout = std::chrono::milliseconds(20)}), "GET / HTTP/1.1\r\nHost: "), "");
}

TEST_F(ServerTest, ReadersThatStallHoldUpNeitherOthersNorTheStop) {
  const std::uint16_t port = start({.large_replies = {.in_all = 12, .per_address = 12}});
  std::deque<Client> stalled;
  for (int i = 0; i < 12; ++i) {
    stalled.emplace_back(port).send("GET /endless HTTP/1.1\r\n\r\n");
    EXPECT_THAT(stalled.back().read_through("#"), StartsWith("HTTP/1.1 200"));
  }
  EXPECT_THAT(get(port, "/quick"), EndsWith("<GET /quick 0>"));
  server_.reset();
}

TEST_F(ServerTest, LetsGoOfTheReplyToAReaderThatStalls) {
  auto held = std::make_shared<std::promise<void>>();
  const std::future<void> released = held->get_future();
  const Client client(start({.write_timeout = std::chrono::milliseconds(20)}, [&held](const Request& /*request*/) {
    return Response{.rest = [held = std::move(held)](std::string& out) {
      out.append(kPieceBytes, '#');
      return true;
    }};
  }));
  client.send("GET / HTTP/1.1\r\n\r\n");
  EXPECT_EQ(released.wait_for(std::chrono::seconds(20)), std::future_status::ready);
}

TEST_F(ServerTest, SurvivesAHandlerThatThrows) {
  const std::uint16_t port = start();
  EXPECT_THAT(get(port, "/throws"), AllOf(StartsWith("HTTP/1.1 500"), Not(HasSubstr("on purpose"))));
  EXPECT_THAT(get(port, "/next"), StartsWith("HTTP/1.1 200"));
}

TEST_F(ServerTest, AnswersAProbeWhileEveryHandlerIsStuck) {
  std::promise<void> release;
  const auto stuck = [released = release.get_future().share()](const Request& request) {
    released.wait();
    return sample_site(request);
  };
  const auto probe = [](const Request& request) -> std::optional<Response> {
    if (request.target != "/probe") return std::nullopt;
    return Response{.body = "alive"};
  };
  server_ = Server::start({.host = "127.0.0.1"}, stuck, {.at_once = probe}).value();
  const std::uint16_t port = server_->address().port;
  std::deque<Client> waiting;
  for (int i = 0; i < 100; ++i) waiting.emplace_back(port).send("GET /slow HTTP/1.1\r\n\r\n");

  EXPECT_THAT(get(port, "/probe"), EndsWith("alive"));
  release.set_value();
  EXPECT_THAT(waiting.back().read_through(">"), EndsWith("<GET /slow 0>"));
}

TEST_F(ServerTest, ReportsABusyPort) {
  const auto second = Server::start({.host = "127.0.0.1", .port = start()}, sample_site);
  ASSERT_FALSE(second);
  EXPECT_EQ(second.error(), std::errc::address_in_use);
}

}  // namespace
}  // namespace alicorn::http
