#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "kube/backoff.h"
#include "kube/line_splitter.h"
#include "kube/list_splitter.h"
#include "kube/resource.h"
#include "kube/status.h"

namespace alicorn::kube {
namespace {

using namespace std::chrono_literals;

TEST(LineSplitter, GivesTheSameLinesWhereverTheStreamIsCut) {
  const std::string stream = "first\n\nsecond one\r\n3\nunfinished";
  for (std::size_t size = 1; size <= stream.size(); ++size) {
    LineSplitter splitter;
    std::vector<std::string> lines;
    for (std::size_t at = 0; at < stream.size(); at += size) {
      splitter.append(stream.substr(at, size));
      while (const auto line = splitter.next()) lines.emplace_back(*line);
    }
    EXPECT_THAT(lines, testing::ElementsAre("first", "second one", "3")) << "in pieces of " << size;
    EXPECT_EQ(splitter.unread_bytes(), 10U);
  }
}

TEST(ListSplitter, GivesTheSameItemsWhereverTheStreamIsCut) {
  const std::string odd = R"({"a":[{"b":"]}\"\\"},[]],"c":"{["})";
  const std::string stream = R"({"kind":"[","items": [)" + odd + R"( , {}],"metadata":{"v":"7","w":[{}]}})";
  for (std::size_t size = 1; size <= stream.size(); ++size) {
    ListSplitter splitter;
    std::vector<std::string> items;
    for (std::size_t at = 0; at < stream.size(); at += size) {
      splitter.append(stream.substr(at, size), [&](const std::string& item) { items.push_back(item); });
    }
    EXPECT_THAT(items, testing::ElementsAre(odd, "{}")) << "in pieces of " << size;
    EXPECT_EQ(splitter.rest(), R"({"kind":"[","items": [],"metadata":{"v":"7","w":[{}]}})");
  }
}

TEST(Backoff, DoublesUpToThirtySecondsAndStartsOver) {
  Backoff backoff;
  for (const Duration least : {250ms, 500ms, 1000ms, 2000ms, 4000ms, 8000ms, 15000ms, 15000ms}) {
    EXPECT_EQ(backoff.next(0), least);
  }
  EXPECT_EQ(backoff.next(0.5), 22500ms);
  backoff.reset();
  EXPECT_EQ(backoff.next(0.5), 375ms);
}

TEST(Backoff, WaitsAsLongAsTheServerAsksUpToThirtySeconds) {
  EXPECT_EQ(Backoff().next(0.5, 7s), 7125ms);
  EXPECT_EQ(Backoff().next(0.5, 1h), 30s);
}

TEST(Status, AnyAnswerIsDescribedBriefly) {
  EXPECT_EQ(describe({.status = 403, .body = R"({"kind":"Status","message":"no"})"}), "HTTP 403: no");
  EXPECT_EQ(describe({.status = 502, .body = "<h1>Bad Gateway</h1>\n"}), "HTTP 502: <h1>Bad Gateway</h1>");
  EXPECT_EQ(describe({.status = 503}), "HTTP 503");
  EXPECT_EQ(describe({.status = 500, .body = std::string(599, 'x') + "é"}), "HTTP 500: " + std::string(599, 'x'));
  EXPECT_EQ(describe({.failure = Failure::Broken, .failure_text = "reset"}), "reset");
}

TEST(Status, OnlyAVersionTooOldOrTooNewCallsForANewList) {
  EXPECT_TRUE(version_is_unusable({.status = 410}));
  EXPECT_TRUE(version_is_unusable(response_from_status(R"({"code":410,"reason":"Expired"})")));
  EXPECT_TRUE(version_is_unusable(
      response_from_status(R"({"code":504,"details":{"causes":[{"reason":"ResourceVersionTooLarge"}]}})")));
  EXPECT_FALSE(version_is_unusable({.status = 504, .body = "upstream timed out"}));
}

TEST(Status, AnErrorEventIsNeverASuccess) {
  EXPECT_EQ(response_from_status(R"({"code":429,"details":{"retryAfterSeconds":3}})").retry_after, 3s);
  EXPECT_FALSE(response_from_status(R"({"code":200})").ok());
  EXPECT_FALSE(response_from_status("[]").ok());
}

TEST(Resource, ANamespaceStaysOneSegmentOfThePath) {
  EXPECT_EQ((Resource{.group = "policy", .plural = "x"}.collection_path()), "/apis/policy/v1/x");
  EXPECT_EQ((Resource{.plural = "x", .namespace_name = "a/b?"}.collection_path()), "/api/v1/namespaces/a%2Fb%3F/x");
}

}  // namespace
}  // namespace alicorn::kube
