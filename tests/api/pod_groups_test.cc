#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <chrono>
#include <memory>
#include <string>

#include "api/browse/routes.h"
#include "api/scene.h"

namespace alicorn::api {
namespace {

using testing::HasSubstr;
using testing::Not;

class PodGroupRoutes : public Scene {
 protected:
  void SetUp() override {
    view_.applications[0].namespace_name = "data";
    view_.applications[0].pod_group = group_;
    view_.queues[1].pod_groups_by_phase = {{PodGroupPhase::Degraded, 2}};
    view_.queues[2].pod_groups_by_phase = {{PodGroupPhase::Degraded, 1}, {PodGroupPhase::Waiting, 4}};
  }

  std::string read_whole(const EngineAccess& access, const std::string& path, const Viewer& viewer) const {
    GuardedRouter router = routes(access, events_, history_, metrics_);
    browse::add_routes({.view = access.view, .events = &events_, .history = &history_},
                       std::make_shared<ReplyThreads>(), router);
    http::Response response = router({.target = path}, viewer);
    while (response.rest && response.rest(response.body)) {
    }
    return response.body;
  }

  boost::json::value browse_to(const std::string& path) const {
    return parsed(read_whole(engine(), path, Viewer::unrestricted()));
  }

  std::string as_tenant_of(const std::string& own, const std::string& path) const {
    const auto review = [own](const NamespaceNames& /*names*/) {
      VisibleNamespaces namespaces;
      namespaces.add(own, {});
      return namespaces;
    };
    return read_whole(engine(), path, {.kind = Viewer::Kind::Tenant, .user = "ann", .review_namespaces = review});
  }

  PodGroupRow group_ = {.api = PodGroupApi::Volcano,
                        .name = "ring",
                        .phase = PodGroupPhase::Degraded,
                        .minimum = 4,
                        .placed = 1,
                        .succeeded = 2,
                        .kept_room = {{"n2", {{"vcore", 1000}}}},
                        .kept_quota = {{"vcore", 1000}},
                        .release_at = Instant(std::chrono::minutes(30))};
};

TEST_F(PodGroupRoutes, AnApplicationHasItsGroupAndAListLeavesOutTheKeptRoom) {
  boost::json::value expected = parsed(R"({"api":"volcano","name":"ring","phase":"Degraded","minimum":4,"placed":1,
    "waiting":0,"succeeded":2,"keptQuota":{"vcore":1000},"releaseAt":"1970-01-01T00:30:00Z",
    "keptRoom":[{"node":"n2","size":{"vcore":1000}}]})");
  EXPECT_EQ(browse_to("/api/v1/applications/job").at("podGroup"), expected);
  expected.as_object().erase("keptRoom");
  const boost::json::value list = browse_to("/api/v1/applications?kind=pod-group");
  EXPECT_EQ(list.at("total"), 1);
  EXPECT_EQ(list.at_pointer("/items/0/podGroup"), expected);
  EXPECT_EQ(browse_to("/api/v1/applications").at("total"), 2);
  EXPECT_EQ(browse_to("/api/v1/applications?kind=x").at("message"), "Unknown kind \"x\": use one of pod-group.");
}

TEST_F(PodGroupRoutes, AQueueCountsThoseBelowItToo) {
  EXPECT_EQ(browse_to("/api/v1/queues/root").at("podGroups"), parsed(R"({"Degraded":3,"Waiting":4})"));
  EXPECT_EQ(browse_to("/api/v1/queues/root.etl.a/b").at("podGroups"), parsed(R"({"Degraded":1,"Waiting":4})"));
}

TEST_F(PodGroupRoutes, AnExplanationHasTheGroupAndTheClosestDomain) {
  EngineAccess access = engine();
  access.explain_pod = [this](const auto& /*namespace_name*/, const auto& /*name*/) {
    return PodExplanation{
        .domain =
            DomainInTheWay{
                .level = "rack", .members = 3, .closest = "x/a", .members_with_room = 2, .lacking = {{"vcore", 1000}}},
        .pod_group = group_};
  };
  const boost::json::value pod = parsed(read_whole(access, "/api/v1/explain/pods/data/p", Viewer::unrestricted()));
  EXPECT_EQ(pod.at("podGroup"), browse_to("/api/v1/applications/job").at("podGroup"));
  EXPECT_EQ(pod.at("domain"), parsed(R"({"level":"rack","members":3,"closest":"x/a","hasOtherMembers":false,
    "membersWithRoom":2,"lacking":{"vcore":1000}})"));
}

TEST_F(PodGroupRoutes, YuniKornsRoutesKeepTheirShape) {
  const boost::json::value with_group = get("P/applications/active");
  view_.applications[0].pod_group.reset();
  EXPECT_EQ(get("P/applications/active"), with_group);
}

TEST_F(PodGroupRoutes, ATenantSeesOnlyItsOwnGroups) {
  for (const char* path : {"/api/v1/applications", "/api/v1/applications?kind=pod-group", "/api/v1/applications/job"}) {
    EXPECT_THAT(as_tenant_of("data", path), HasSubstr("\"ring\"")) << path;
    EXPECT_THAT(as_tenant_of("other", path), Not(testing::ContainsRegex("\"ring\"|Degraded|n2"))) << path;
  }
  EXPECT_EQ(parsed(as_tenant_of("other", "/api/v1/applications?kind=pod-group")).at("total"), 0);
  const boost::json::value queue = parsed(as_tenant_of("other", "/api/v1/queues/root"));
  EXPECT_TRUE(queue.as_object().contains("queue"));
  EXPECT_FALSE(queue.as_object().contains("podGroups"));
}

}  // namespace
}  // namespace alicorn::api
