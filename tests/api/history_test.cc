#include "api/history.h"

#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <memory>

#include "api/scene.h"

namespace alicorn::api {
namespace {

using OverTime = Scene;

TEST_F(OverTime, HistoryKeepsTheLatestDayOldestFirst) {
  EXPECT_EQ(get("/ws/v1/history/apps"), parsed("[]"));
  view_.allocation_count = 0;
  for (int i = 1; i <= 1441; ++i) history_.add(Instant(Duration(i)), view_);
  const auto applications = get("/ws/v1/history/apps");
  const auto containers = get("/ws/v1/history/containers");
  EXPECT_EQ(applications.as_array().size(), 1440);
  EXPECT_EQ(applications.at(0), parsed(R"({"timestamp": 2, "totalApplications": "1"})"));
  EXPECT_EQ(containers.at(1439), parsed(R"({"timestamp": 1441, "totalContainers": "0"})"));
  const auto dump = get("/debug/fullstatedump");
  EXPECT_EQ(dump.at("appHistory"), applications);
  EXPECT_EQ(dump.at("containerHistory"), containers);
}

TEST_F(OverTime, AFinishedApplicationKeepsItsResourceHistory) {
  const ResourceHistory history = {.usage = {{"m5", {{"vcore", 3000}}}}, .placeholders = {{"UNKNOWN", {{"pods", 2}}}}};
  view_.finished = {std::make_shared<const ApplicationRow>(ApplicationRow{.id = "old", .resource_history = history})};
  EXPECT_EQ(get("P/applications/completed").at_pointer("/0/resourceHistory"),
            parsed(R"({"resourceUsage": {"m5": {"vcore": 3000}}, "placeholderResource": {"UNKNOWN": {"pods": 2}}})"));
}

}  // namespace
}  // namespace alicorn::api
