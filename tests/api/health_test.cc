#include "api/health.h"

#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "api/scene.h"

namespace alicorn::api {
namespace {

class HealthTest : public Scene {
 protected:
  HealthTest() {
    view_.synced = true;
    view_.nodes[1].free = view_.nodes[1].spec->capacity;
    PodSpec agent = *view_.pods[2].spec;
    agent.ours = false;
    view_.pods[2].spec = std::make_shared<const PodSpec>(agent);
  }

  // By their numbers, from 1.
  std::vector<int> failing() const {
    std::vector<int> numbers;
    int number = 0;
    for (const HealthCheck& each : check_health(view_, audit_)) {
      ++number;
      if (!each.succeeded) numbers.push_back(number);
    }
    return numbers;
  }

  bool healthy_at(int second) {
    http::Response response = health_.answer(Health::Time(std::chrono::seconds(second)));
    EXPECT_EQ(response.status, http::Status::Ok);
    response.fill_chunk();
    return parsed(response.body).at("Healthy").as_bool();
  }

  Health health_{engine()};
};

TEST_F(HealthTest, EachFaultFailsItsOwnCheck) {
  EXPECT_THAT(failing(), testing::IsEmpty());
  const ClusterView sound = view_;
  const auto expect_only = [&](int number) {
    EXPECT_THAT(failing(), testing::ElementsAre(number));
    view_ = sound;
  };
  view_.queues[0].used["vcore"] = -1;
  expect_only(3);
  view_.nodes[0].spec = std::make_shared<const NodeSpec>(NodeSpec{.name = "n1", .capacity = {{"vcore", 1500}}});
  view_.nodes[0].free["vcore"] = -500;
  view_.queues[0].quota.max["vcore"] = 9500;
  expect_only(4);
  view_.queues[0].quota.max["memory"] = 1;
  expect_only(5);
  view_.nodes[0].allocated["vcore"] += 1;  // The totals still add up, but not to the pods.
  view_.nodes[0].free["vcore"] -= 1;
  expect_only(6);
  view_.applications[0].pods = {1};
  expect_only(8);
  view_.pods[1].node = 1;
  expect_only(9);
  audit_ = {"n1: allocated is wrong"};
  expect_only(1);
  EXPECT_EQ(get("/ws/v1/scheduler/healthcheck").at_pointer("/HealthChecks/0/DiagnosisMessage"),
            "1 found: n1: allocated is wrong");
}

TEST_F(HealthTest, IsHealthyUntilSyncedThenKeepsAResultForTheIntervalAndRecovers) {
  audit_ = {"wrong"};
  view_.synced = false;
  EXPECT_TRUE(healthy_at(0));
  view_.synced = true;
  EXPECT_FALSE(healthy_at(1));
  audit_.clear();
  EXPECT_FALSE(healthy_at(30));
  EXPECT_TRUE(healthy_at(31));
}

TEST_F(HealthTest, AnIntervalOfZeroStopsTheRepeats) {
  const ConfigMapData data = {.data = {{"health.checkInterval", "0s"}}};
  view_.configuration = load_configuration({}, data, nullptr).value().configuration;
  EXPECT_TRUE(healthy_at(0));
  audit_ = {"wrong"};
  EXPECT_TRUE(healthy_at(1000));
}

}  // namespace
}  // namespace alicorn::api
