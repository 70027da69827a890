#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "api/browse/routes.h"
#include "api/health.h"
#include "api/scene.h"

namespace alicorn::api {
namespace {

class Overview : public Scene {
 protected:
  Overview() {
    view_.synced = true;
    view_.now = after(100);
  }

  static Instant after(int seconds) { return Instant(std::chrono::seconds(seconds)); }

  static boost::json::object body_of(http::Response response) {
    while (response.rest && response.rest(response.body)) {
    }
    return parsed(response.body).as_object();
  }

  boost::json::object browse(const std::string& path, const Viewer& viewer = Viewer::unrestricted()) const {
    GuardedRouter router;
    browse::add_routes({.view = engine().view,
                        .replica = [this] { return browse::Replica{.outage = outage_}; },
                        .events = &events_,
                        .history = &history_},
                       std::make_shared<ReplyThreads>(), router);
    return body_of(router({.target = "/api/v1/" + path}, viewer));
  }

  std::optional<Outage> outage_;
};

TEST_F(Overview, ATenantLearnsOfAnOutageButNotItsCause) {
  EXPECT_FALSE(browse("overview").contains("outage"));
  outage_ = {after(60), "10.0.0.1 refuses"};
  EXPECT_EQ(browse("overview").at("outage"), parsed(R"({"since":"1970-01-01T00:01:00Z","cause":"10.0.0.1 refuses"})"));
  EXPECT_EQ(browse("overview", {.kind = Viewer::Kind::Tenant}).at("outage"),
            parsed(R"({"since":"1970-01-01T00:01:00Z"})"));
}

TEST_F(Overview, HealthFollowsAnOutageAtOnceAndDatesItsRecount) {
  EngineAccess access = engine();
  access.outage = [this] { return outage_; };
  Health health(access);
  EXPECT_EQ(body_of(health.answer({})).at("HealthChecks").as_array().size(), 9);
  view_.now = after(110);
  outage_ = {after(60), "refused"};
  const boost::json::value answer = body_of(health.answer({}));
  EXPECT_EQ(answer.at("Healthy"), false);
  EXPECT_EQ(answer.at("CheckedAt"), "1970-01-01T00:01:40Z");
  EXPECT_EQ(
      answer.at_pointer("/HealthChecks/9/DiagnosisMessage"),
      "The scheduler has been cut off from the API server since 1970-01-01T00:01:00Z. The latest failure: refused");
}

TEST_F(Overview, EveryRouteGivesRootTheSameForeignUsage) {
  view_.occupied = {{"vcore", 18000}};
  const auto foreign = parsed(R"({"vcore":18000})");
  for (const Viewer& viewer : {Viewer::unrestricted(), Viewer{.kind = Viewer::Kind::Tenant}}) {
    const boost::json::value overview = browse("overview", viewer);
    EXPECT_EQ(overview.at_pointer("/resources/0/foreign"), 18000);
    EXPECT_EQ(overview.at_pointer("/queues/items/0/foreign"), foreign);
    EXPECT_FALSE(overview.at_pointer("/queues/items/1").as_object().contains("foreign"));
    EXPECT_EQ(overview.at("queues"), browse("queues", viewer));
    EXPECT_EQ(overview.at("queues"), browse("queues/root", viewer).at("subtree"));
  }
  EXPECT_EQ(get("P/queues?foreign=true").at("foreignResource"), foreign);
  EXPECT_FALSE(get("P/queues").as_object().contains("foreignResource"));
}

TEST_F(Overview, ALimitThatHoldsPodsComesBeforeOneThatIsNearer) {
  view_.queues[1].users[0].max = {{"vcore", 1000}};
  view_.queues[1].groups[0].max = {{"vcore", 4000}};
  view_.queues[1].groups[0].held_pods["vcore"] = 6;
  const boost::json::value accounts = browse("accounts");
  EXPECT_EQ(accounts.at_pointer("/items/0/name"), "analysts");
  EXPECT_EQ(accounts.at_pointer("/items/0/limits/0/heldPods"), parsed(R"({"vcore":6})"));
  EXPECT_FALSE(accounts.at_pointer("/items/1/limits/0").as_object().contains("heldPods"));
}

TEST_F(Overview, EarlySamplesFillOnlyTheFirstMinuteAndOnlyOfOurOwnChart) {
  for (int second = 0; second < 90; ++second) {
    view_.synced = second >= 51;
    if (history_.wants_early_sample(after(second))) history_.add_early(after(second), view_);
    if (second == 60) history_.add(after(second), view_);
  }
  view_.synced = false;  // As after the Lease was lost.
  history_.add(after(90), view_);
  const boost::json::array history = browse("overview").at("history").as_array();
  ASSERT_EQ(history.size(), 7);  // 51, 53, 55, 57, 59, 60 and now.
  EXPECT_EQ(history.front().at("at"), "1970-01-01T00:00:51Z");
  EXPECT_EQ(get("/ws/v1/history/containers").as_array().size(), 2);
}

}  // namespace
}  // namespace alicorn::api
