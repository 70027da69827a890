#include <gmock/gmock.h>

#include <algorithm>
#include <boost/json.hpp>
#include <cstddef>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "api/routes.h"
#include "api/scene.h"

namespace alicorn::api {
namespace {

class Events : public testing::Test {
 protected:
  // Each is named by the ID that it should get.
  void record(std::size_t count) {
    std::vector<Record> records(count);
    for (Record& each : records) each.object = std::to_string(recorded_++);
    log_.append(records);
  }

  http::Response ask(const std::string& query) const {
    return routes({}, log_, history_, metrics_)({.target = "/ws/v1/events/batch" + query}, Viewer::unrestricted());
  }

  static boost::json::value body_of(http::Response response) {
    while (response.rest && response.rest(response.body)) {
    }
    return parsed(response.body);
  }

  boost::json::value batch(const std::string& query = "") const { return body_of(ask(query)); }

  static bool counts_up_from(RecordId start, const EventLog::Records& records) {
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (records[i].object != std::to_string(start + i)) return false;
    }
    return true;
  }

  mutable EventLog log_;
  History history_;
  Metrics metrics_;
  RecordId recorded_ = 0;
};

TEST_F(Events, AnEmptyLogHasOnlyItsInstance) {
  EXPECT_EQ(batch(), parsed(R"({"LowestID": 0, "HighestID": 0, "EventRecords": null, "InstanceUUID": ")" +
                            log_.instance() + "\"}"));
  EXPECT_THAT(log_.instance(), testing::MatchesRegex("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"));
  EXPECT_NE(log_.instance(), EventLog().instance());
}

TEST_F(Events, ARecordHasNumbersForEnumsAndOmitsZeros) {
  log_.append({{.type = RecordType::Node,
                .change = RecordChange::Add,
                .detail = RecordDetail::NodeAllocation,
                .object = "n1",
                .reference = "uid",
                .resources = std::make_shared<const ResourceMap>(ResourceMap{{"vcore", 1000}, {"hugepages-1Gi", 0}}),
                .at = Instant(Duration(5))},
               {.object = "uid", .message = "waits"}});
  EXPECT_EQ(batch().at("EventRecords"), parsed(R"([
    {"type": 3, "objectID": "n1", "timestampNano": 5, "eventChangeType": 2, "eventChangeDetail": 303,
     "referenceID": "uid", "resource": {"resources": {"vcore": {"value": 1000}, "hugepages-1Gi": {}}}},
    {"type": 1, "objectID": "uid", "message": "waits", "resource": {}}])"));
}

TEST_F(Events, ALongMessageIsCut) {
  log_.append({{.message = std::string(1024, 'x')}, {.message = std::string(1025, 'x')}});
  EXPECT_EQ(log_.read(0, 1).records[0].message, std::string(1024, 'x'));
  EXPECT_EQ(log_.read(1, 1).records[0].message, std::string(1021, 'x') + "...");
}

TEST_F(Events, ABatchStartsAtStartAndStaysWithinBothLimits) {
  log_.configure({.capacity = 10, .most_in_reply = 4});
  record(15);
  EXPECT_EQ(batch().at("LowestID"), 5);
  EXPECT_EQ(batch().at("HighestID"), 14);
  for (const char* outside : {"", "?start=4", "?start=15", "?start=18446744073709551615"}) {
    EXPECT_TRUE(batch(outside).at("EventRecords").is_null()) << outside;
  }
  for (const auto& [count, size] : {std::pair{"", 4}, {"2", 2}, {"18446744073709551615", 4}}) {
    const auto records = batch(std::string("?start=6&count=") + count).at("EventRecords");
    EXPECT_EQ(records.as_array().size(), size);
    EXPECT_EQ(records.at(0).at("objectID"), "6");
  }
}

TEST_F(Events, ABadNumberIsRefused) {
  for (const char* query : {"?count=0", "?count=-1", "?count=1.5", "?start=x", "?start=18446744073709551616"}) {
    EXPECT_EQ(ask(query).status, http::Status::BadRequest) << query;
  }
  EXPECT_EQ(batch("?count=0").at("message"), "Invalid count \"0\": give a whole number from 1 up, or leave it out");
}

TEST_F(Events, RecordingResumesWhenTrackingIsOnAgain) {
  record(1);
  log_.configure({.tracking = false});
  log_.append({{.object = "lost"}});
  EXPECT_EQ(ask("").status, http::Status::InternalError);
  EXPECT_EQ(batch().at("message"), "Event tracking is disabled");
  log_.configure({});
  record(1);
  EXPECT_EQ(batch().at("HighestID"), 1);
  EXPECT_TRUE(counts_up_from(0, log_.read(0, 2).records));
}

TEST_F(Events, AnyResizingKeepsTheNewestAndTheirIds) {
  std::mt19937 random(1);
  RecordId held = 0;
  for (int round = 0; round < 300; ++round) {
    const std::size_t capacity = 1 + (random() % 1000);
    const std::size_t added = 1 + (random() % 600);
    log_.configure({.capacity = capacity});
    record(added);
    held = std::min(held + added, capacity);

    const RecordId start = recorded_ - 1 - (random() % held);
    const std::size_t count = 1 + (random() % 600);
    const EventLog::Batch read = log_.read(start, count);
    ASSERT_EQ(read.lowest, recorded_ - held);
    ASSERT_EQ(read.highest, recorded_ - 1);
    ASSERT_EQ(read.records.size(), std::min(count, recorded_ - start));
    ASSERT_TRUE(counts_up_from(start, read.records));
  }
}

TEST_F(Events, ASlowReaderKeepsItsReplyWhileTheLogMovesOn) {
  log_.configure({.capacity = 300});
  record(300);
  const auto expected = batch();
  const http::Response unread = ask("");
  record(1000);
  EXPECT_EQ(body_of(unread), expected);
}

TEST_F(Events, AReaderBesideTheWriterSeesWholeRecords) {
  constexpr RecordId kAll = 20'000;
  log_.configure({.capacity = 500});
  const std::jthread writer([this] {
    while (recorded_ < kAll) record(10);
  });
  for (EventLog::Batch latest; latest.highest + 1 < kAll;) {
    const RecordId start = latest.highest;
    latest = log_.read(start, 500);
    ASSERT_TRUE(counts_up_from(start, latest.records));
  }
}

}  // namespace
}  // namespace alicorn::api
