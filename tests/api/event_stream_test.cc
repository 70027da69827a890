#include <gmock/gmock.h>

#include <algorithm>
#include <boost/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "api/scene.h"

namespace alicorn::api {
namespace {

class EventStream : public Scene {
 protected:
  http::Response open(const std::string& peer, const std::string& query = "") const {
    return routes(engine(), events_, history_, metrics_)({.target = "/ws/v1/events/stream" + query, .peer = peer},
                                                         Viewer::unrestricted());
  }

  static std::string news(http::Response& stream) {
    stream.fill_chunk();
    return std::exchange(stream.body, {});
  }
};

TEST_F(EventStream, GivesThePastAskedForThenWakesOnceForNews) {
  events_.configure({.capacity = 2});
  events_.append({{.object = "first"}, {.object = "second"}, {.object = "third"}});
  http::Response stream = open("a", "?count=99");
  EXPECT_THAT(news(stream), testing::MatchesRegex(".\"InstanceUUID[^\n]*\n[^\n]*second[^\n]*\n[^\n]*third[^\n]*\n"));
  int wakes = 0;
  stream.when_ready([&] { ++wakes; });
  events_.append({});
  EXPECT_EQ(wakes, 0);
  events_.append(std::vector<Record>(5));
  events_.append(std::vector<Record>(5));
  EXPECT_EQ(wakes, 1);
  stream.when_ready([&] { ++wakes; });
  EXPECT_EQ(wakes, 2);
  EXPECT_EQ(std::ranges::count(news(stream), '\n'), 10);
}

TEST_F(EventStream, EndsForAReaderThatFellBehindAndWhenTrackingStops) {
  constexpr const char* kLastWords = R"("status_code":200,"message":"Event stream was closed by the producer")";
  events_.configure({.capacity = 1});
  http::Response behind = open("a");
  events_.append(std::vector<Record>(EventLog::kSpareForSubscribers + 2));
  EXPECT_THAT(news(behind), testing::HasSubstr(kLastWords));
  EXPECT_FALSE(behind.rest);

  http::Response current = open("a");
  bool woken = false;
  current.when_ready([&] { woken = true; });
  events_.configure({.tracking = false});
  EXPECT_TRUE(woken);
  EXPECT_THAT(news(current), testing::HasSubstr(kLastWords));
  EXPECT_EQ(refusal("/ws/v1/events/stream"), "500 Event tracking is disabled");
}

TEST_F(EventStream, IsLimitedByPeerAndInAll) {
  events_.configure({.most_streams = 2, .most_streams_per_host = 1});
  http::Response first = open("a");
  EXPECT_EQ(open("a").status, http::Status::Unavailable);
  const http::Response second = open("b");
  EXPECT_EQ(second.status, http::Status::Ok);
  EXPECT_EQ(refusal("/ws/v1/events/stream"), "503 Too many streaming connections");
  EXPECT_EQ(get("/debug/fullstatedump").at_pointer("/eventStreams/1/Name"), "b");
  first = {};
  EXPECT_EQ(open("a").status, http::Status::Ok);
  EXPECT_EQ(open("a", "?count=x").status, http::Status::BadRequest);
}

}  // namespace
}  // namespace alicorn::api
