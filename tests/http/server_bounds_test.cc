#include <fmt/core.h>
#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <deque>
#include <future>
#include <memory>
#include <optional>
#include <semaphore>
#include <string>
#include <utility>

#include "http/client.h"
#include "http/server.h"

namespace alicorn::http {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

constexpr Duration kMoment = std::chrono::milliseconds(20);
constexpr Duration kForEver = std::chrono::hours(1);
constexpr std::size_t kLargeBody = 2 * kSmallMessageBytes;

class ServerBounds : public testing::Test {
 protected:
  void TearDown() override {
    unstick();
    server_.reset();
  }

  void start(ServerOptions options) {
    options.at_once = [](const Request& request) {
      return request.target == "/probe" ? std::optional(Response{.body = "<alive>"}) : std::nullopt;
    };
    server_ = Server::start({.host = "127.0.0.1"}, std::bind_front(&ServerBounds::answer, this), options).value();
  }

  Response answer(const Request& request) {
    if (request.target == "/stuck") {
      entered_.release();
      unstuck_.wait();
    }
    if (request.target == "/whole") return {.body = std::string(32 * kMiB, '#')};
    if (request.target != "/endless") return {.body = fmt::format("<{} {}>", request.target, request.body.size())};
    return {.rest = [view = view_](std::string& out) {
      out.append(kKiB, '#');
      return true;
    }};
  }

  const Client& open(std::uint32_t host, const std::string& bytes = "") {
    clients_.emplace_back(server_->address().port, host).send(bytes);
    return clients_.back();
  }

  const Client& ask(std::uint32_t host, std::string_view target) {
    return open(host, fmt::format("GET {} HTTP/1.1\r\nConnection: close\r\n\r\n", target));
  }

  // It has been told to go ahead, so there is room for its body.
  const Client& announce(std::uint32_t host) {
    const Client& client = open(host, head_of_post("Expect: 100-continue\r\n"));
    EXPECT_THAT(client.read_through("\r\n\r\n"), StartsWith("HTTP/1.1 100"));
    return client;
  }

  static std::string head_of_post(std::string_view headers = "") {
    return fmt::format("POST /post HTTP/1.1\r\nConnection: close\r\n{}Content-Length: {}\r\n\r\n", headers, kLargeBody);
  }

  void await_stuck() { ASSERT_TRUE(entered_.try_acquire_for(std::chrono::seconds(20))); }
  void unstick() { release_.reset(); }

  std::optional<std::promise<void>> release_{std::in_place};
  std::shared_future<void> unstuck_ = release_->get_future().share();
  std::counting_semaphore<> entered_{0};
  std::shared_ptr<int> view_ = std::make_shared<int>();
  std::deque<Client> clients_;
  std::unique_ptr<Server> server_;
};

TEST_F(ServerBounds, AFloodOfUnfinishedRequestsClosesOnlyItsOwnOldest) {
  start({.limits = {.connections = {.in_all = 12, .per_address = 8}, .requests = {.in_all = 2, .per_address = 1}}});
  const Client& bystander = open(9);
  const Client& oldest = open(1);
  for (int round = 0; round < 20; ++round) {
    for (const std::uint32_t host : {1, 2}) {
      open(host);
      open(host, "GET / HTTP/1.1\r\nHost: ");
      open(host, "POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nslow");
    }
  }
  EXPECT_THAT(ask(1, "/probe").read_until_closed(), EndsWith("<alive>"));
  EXPECT_THAT(ask(1, "/work").read_until_closed(), EndsWith("</work 0>"));
  EXPECT_EQ(oldest.read_until_closed(), "");
  bystander.send("GET /late HTTP/1.1\r\n\r\n");
  EXPECT_THAT(bystander.read_through(">"), EndsWith("</late 0>"));
}

TEST_F(ServerBounds, SilentConnectionsSpareAKeptOneOfTheSameAddress) {
  start({.limits = {.connections = {.in_all = 12, .per_address = 8}, .requests = {.in_all = 2, .per_address = 1}}});
  const Client& kept = open(1, "GET /first HTTP/1.1\r\n\r\n");
  kept.read_through(">");
  for (int i = 0; i < 30; ++i) open(1);
  ask(1, "/probe").read_until_closed();
  kept.send("GET /second HTTP/1.1\r\n\r\n");
  EXPECT_THAT(kept.read_through(">"), EndsWith("</second 0>"));
}

TEST_F(ServerBounds, RequestsPastTheBoundAreRefusedButNeverAProbeOrAModestClient) {
  start({.limits = {.requests = {.in_all = 3, .per_address = 2}, .handlers = {.in_all = 3, .per_address = 1}}});
  const Client& running = ask(1, "/stuck");
  await_stuck();
  const Client& queued = ask(1, "/stuck");
  EXPECT_THAT(ask(1, "/probe").read_until_closed(), EndsWith("<alive>"));
  EXPECT_THAT(ask(1, "/more").read_until_closed(),
              AllOf(StartsWith("HTTP/1.1 429"), HasSubstr("Retry-After: 1"), HasSubstr("You have 2 requests")));
  ask(2, "/stuck");
  await_stuck();
  EXPECT_THAT(ask(2, "/more").read_until_closed(), AllOf(StartsWith("HTTP/1.1 503"), HasSubstr("Retry-After: 1")));

  EXPECT_THAT(ask(3, "/modest").read_until_closed(), EndsWith("</modest 0>"));
  EXPECT_THAT(queued.read_until_closed(), StartsWith("HTTP/1.1 503"));
  unstick();
  EXPECT_THAT(running.read_until_closed(), EndsWith("</stuck 0>"));
}

TEST_F(ServerBounds, ASerialKindRunsOneAtATimeBesideOtherRequests) {
  start({.limits = {.queue_timeout = kMoment, .grace = kMoment},
         .serial = {[](const Request& request) { return request.target == "/stuck"; }}});
  ask(1, "/stuck");
  await_stuck();
  EXPECT_THAT(ask(2, "/stuck").read_until_closed(), AllOf(StartsWith("HTTP/1.1 429"), HasSubstr("one at a time")));
  EXPECT_THAT(ask(1, "/other").read_until_closed(), EndsWith("</other 0>"));
}

TEST_F(ServerBounds, ALargeBodyWithoutRoomIsRefusedAndASmallOneNeedsNone) {
  start({.limits = {.large_body_bytes = {.in_all = 2 * kLargeBody, .per_address = kLargeBody},
                    .body_bytes = kLargeBody,
                    .queue_timeout = {},
                    .grace = kForEver}});
  const std::string body(kLargeBody, 'x');
  const Client& first = announce(1);
  EXPECT_THAT(open(1, head_of_post() + body).read_until_closed(), StartsWith("HTTP/1.1 429"));
  const std::string chunked =
      fmt::format("POST /post HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n{}\r\n0\r\n\r\n", kLargeBody, body);
  EXPECT_THAT(open(1, chunked).read_until_closed(), StartsWith("HTTP/1.1 429"));
  EXPECT_THAT(open(1, "POST /post HTTP/1.1\r\nContent-Length: 1\r\n\r\nx").read_through(">"), EndsWith("</post 1>"));
  EXPECT_THAT(open(2, chunked).read_through(">"), EndsWith("</post 65536>"));
  first.send(body);
  EXPECT_THAT(first.read_until_closed(), EndsWith("</post 65536>"));
}

TEST_F(ServerBounds, AStalledBodyGivesWayToOneThatWaits) {
  start({.limits = {.large_body_bytes = {.in_all = kLargeBody, .per_address = kLargeBody}, .grace = kMoment}});
  const Client& stalled = announce(1);
  EXPECT_THAT(open(1, head_of_post() + std::string(kLargeBody, 'x')).read_until_closed(), EndsWith("</post 65536>"));
  EXPECT_EQ(stalled.read_until_closed(), "");
}

TEST_F(ServerBounds, LargeRepliesPastTheBoundAreRefusedAndHoldNothing) {
  start({.limits = {.large_replies = {.in_all = 3, .per_address = 2}, .queue_timeout = {}, .grace = kForEver}});
  for (const char* target : {"/endless", "/whole"}) EXPECT_THAT(ask(1, target).read_through("#"), HasSubstr(" 200 "));
  for (const char* target : {"/endless", "/whole"}) {
    EXPECT_THAT(ask(1, target).read_until_closed(), AllOf(StartsWith("HTTP/1.1 429"), HasSubstr("large replies")));
  }
  EXPECT_EQ(view_.use_count(), 2);
  EXPECT_THAT(ask(1, "/small").read_until_closed(), EndsWith("</small 0>"));
  EXPECT_THAT(ask(2, "/endless").read_through("#"), StartsWith("HTTP/1.1 200"));
}

TEST_F(ServerBounds, AStalledReaderGivesWayToOneThatWaits) {
  start({.limits = {.large_replies = {.in_all = 1, .per_address = 1}, .write_timeout = kForEver, .grace = kMoment}});
  ask(1, "/endless").read_through("#");
  EXPECT_THAT(ask(2, "/endless").read_through("#"), StartsWith("HTTP/1.1 200"));
}

TEST_F(ServerBounds, ABodyOverTheLimitCanBeAnsweredFromItsStart) {
  start({.limits = {.body_bytes = kLargeBody - 1}, .too_large = [](const Request& request) {
           return Response{.body = fmt::format("<{} {}>", request.body.substr(0, 5), request.body.size())};
         }});
  const std::string body = "start" + std::string(kLargeBody - 5, 'x');
  EXPECT_THAT(open(1, head_of_post() + body).read_until_closed(), EndsWith("<start 32768>"));
  const Client& chunked = open(
      1, fmt::format("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n{}\r\n0\r\n\r\n", kLargeBody, body));
  EXPECT_THAT(chunked.read_through(">"), EndsWith("<start 32768>"));
}

}  // namespace
}  // namespace alicorn::http
