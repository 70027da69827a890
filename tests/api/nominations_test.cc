#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <chrono>
#include <memory>
#include <utility>

#include "api/scene.h"

namespace alicorn::api {
namespace {

class Claims : public Scene {
 protected:
  PodRow& driver() { return view_.pods[0]; }
  PodRow& executor() { return view_.pods[1]; }

  static void join_group(PodRow& pod, bool placeholder) {
    PodSpec spec = *pod.spec;
    spec.membership = Membership{.task_group = "workers", .placeholder = placeholder};
    pod.spec = std::make_shared<const PodSpec>(std::move(spec));
  }

  void claim_second_node(NominationKind kind) {
    executor().nomination = NominationRow{.kind = kind, .node = 1};
    view_.nodes[1].nominees = {1};
  }

  // The driver's, which every route must show alike.
  boost::json::object allocation() const {
    const auto shown = get("P/application/job").at_pointer("/allocations/0");
    const auto dump = get("/debug/fullstatedump");
    EXPECT_EQ(get("P/node/n1").at_pointer("/allocations/0"), shown);
    EXPECT_EQ(dump.at_pointer("/applications/0/allocations/0"), shown);
    EXPECT_EQ(dump.at_pointer("/nodes/0/nodesInfo/0/allocations/0"), shown);
    return shown.as_object();
  }

  boost::json::object request() const { return get("P/application/job").at_pointer("/requests/0").as_object(); }
};

TEST_F(Claims, APlaceholderHasUsedNone) {
  join_group(driver(), true);
  EXPECT_EQ(allocation().at("placeholder"), true);
  EXPECT_EQ(allocation().at("taskGroupName"), "workers");
  EXPECT_FALSE(allocation().contains("placeholderUsed"));
}

TEST_F(Claims, AMemberThatTookOverDatesFromItsPlaceholder) {
  join_group(driver(), false);
  EXPECT_FALSE(allocation().contains("placeholderUsed"));
  EXPECT_EQ(allocation().at("requestTime"), 10'000'000'000);

  driver().took_over = Instant(std::chrono::seconds(7));
  EXPECT_EQ(allocation().at("placeholderUsed"), true);
  EXPECT_EQ(allocation().at("requestTime"), 7'000'000'000);
  EXPECT_EQ(allocation().at("allocationDelay"), 5'000'000'000);
  EXPECT_FALSE(allocation().contains("placeholder"));
}

TEST_F(Claims, AMemberThatAwaitsItsSwapIsAPlainRequest) {
  const auto before = get("P/application/job");
  claim_second_node(NominationKind::Swap);
  executor().took_over = Instant(std::chrono::seconds(7));
  EXPECT_EQ(get("P/application/job"), before);
  EXPECT_EQ(get("P/node/n2").at("isReserved"), false);
}

TEST_F(Claims, AReservationOrPreemptionShowsOnTheNodeAndTheApplication) {
  for (const NominationKind kind : {NominationKind::Hold, NominationKind::Preemption}) {
    claim_second_node(kind);
    EXPECT_EQ(get("P/node/n1").at("isReserved"), false);
    EXPECT_EQ(get("P/node/n2").at("isReserved"), true);
    EXPECT_EQ(get("P/node/n2").at("reservations"), parsed(R"(["executor-uid"])"));
    EXPECT_EQ(get("P/application/job").at("hasReserved"), true);
    EXPECT_EQ(get("P/application/job").at("reservations"), parsed(R"(["executor-uid"])"));
    EXPECT_EQ(request().contains("triggeredPreemption"), kind == NominationKind::Preemption);
  }
}

TEST_F(Claims, OnlyAVictimIsPreempted) {
  for (const DeletionReason exit :
       {DeletionReason::None, DeletionReason::Preempted, DeletionReason::Replaced, DeletionReason::Released}) {
    driver().deletion = exit;
    EXPECT_EQ(allocation().contains("preempted"), exit == DeletionReason::Preempted);
  }
}

TEST_F(Claims, PlaceholderDataLeavesOutGroupsThatHadNone) {
  view_.applications[0].gang =
      GangRow{.groups = {{.name = "idle", .size = {{"pods", 1}}, .members = 2},
                         {.name = "workers", .size = {{"pods", 1}}, .count = 4, .replaced = 2, .timed_out = 1}}};
  EXPECT_EQ(get("P/application/job").at("placeholderData"), parsed(R"([
    {"taskGroupName": "workers", "count": 4, "minResource": {"pods": 1}, "replaced": 2, "timedout": 1}])"));
}

TEST_F(Claims, AQueueShowsWhatLeavesItAndWhoStartsInIt) {
  view_.queues[1].preempting = {{"vcore", 500}};
  view_.queues[1].starting_applications = {"a", "b"};
  EXPECT_EQ(get("P/queue/root.etl").at("preemptingResource"), parsed(R"({"vcore": 500})"));
  EXPECT_EQ(get("P/queue/root.etl").at("allocatingAcceptedApps"), parsed(R"(["a", "b"])"));
}

}  // namespace
}  // namespace alicorn::api
