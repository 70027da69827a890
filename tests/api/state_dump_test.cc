#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "api/indent.h"
#include "api/routes.h"
#include "api/scene.h"

namespace alicorn::api {
namespace {

using StateDump = Scene;

TEST_F(StateDump, SaysWhatTheOtherRoutesSay) {
  view_.now = Instant(Duration(99));
  view_.finished = {std::make_shared<const ApplicationRow>(ApplicationRow{.id = "old"})};
  const auto dump = get("/debug/fullstatedump");
  std::vector<std::string> keys;
  for (const auto& member : dump.as_object()) keys.emplace_back(member.key());
  EXPECT_THAT(keys, testing::ElementsAre("timestamp", "partitions", "applications", "nodes", "clusterInfo", "queues",
                                         "rmDiagnostics", "logLevel", "config", "placementRules"));
  EXPECT_EQ(dump.at("timestamp"), 99);
  EXPECT_EQ(dump.at("logLevel"), "info");
  for (const auto& [pointer, path] : {std::pair{"/partitions", "/ws/v1/partitions"},
                                      {"/applications/0", "P/application/job"},
                                      {"/nodes/0/nodesInfo", "P/nodes"},
                                      {"/clusterInfo", "/ws/v1/clusters"},
                                      {"/queues/0", "P/queues"},
                                      {"/queues/1", "/ws/v1/partition/spare/queues"},
                                      {"/placementRules/0/rules", "P/placementrules"}}) {
    EXPECT_EQ(dump.at_pointer(pointer), get(path)) << pointer;
  }
  EXPECT_EQ(dump.at_pointer("/applications/1"), get("P/applications/completed").at(0));
  EXPECT_EQ(dump.at_pointer("/applications/2"), get("P/applications/rejected").at(0));
  EXPECT_EQ(dump.at_pointer("/nodes/1"), parsed(R"({"partitionName": "spare"})"));
  EXPECT_EQ(dump.at("config"), parsed(send({"GET", "/ws/v1/config", {{"Accept", "application/json"}}}).body));
}

TEST_F(StateDump, ShowsNodesAndPodsInKubernetesTerms) {
  PodSpec agent = *view_.pods[2].spec;
  agent.node_name = "n1";
  view_.pods[2].spec = std::make_shared<const PodSpec>(agent);
  view_.nodes[1].spec = std::make_shared<const NodeSpec>(
      NodeSpec{.name = "n2", .labels = {{"pool", "gpu"}}, .taints = {{.key = "gpu"}}, .capacity = {{"memory", 1024}}});
  const auto cache = get("/debug/fullstatedump").at_pointer("/rmDiagnostics/cache");
  EXPECT_EQ(cache.at("statistics"), parsed(R"({"nodes": 2, "pods": 3, "assumed": 1, "podsAssigned": 2})"));
  EXPECT_EQ(cache.at("nodes"), parsed(R"({
    "n1": {"name": "n1", "allocatable": {"cpu": "8"}},
    "n2": {"name": "n2", "labels": {"pool": "gpu"}, "taints": [{"key": "gpu", "effect": "NoSchedule"}],
           "allocatable": {"memory": "1Ki"}}})"));
  EXPECT_EQ(cache.at("pods").at("data/agent"), parsed(R"({
    "namespace": "data", "name": "agent", "uid": "agent-uid", "creationTimestamp": "1970-01-01T00:00:10Z",
    "labels": {"role": "agent"}, "nodeName": "n1", "priority": 0})"));
  EXPECT_EQ(cache.at("schedulingState"), parsed(R"({
    "data/agent": {"uid": "agent-uid", "assignedNode": "n1"},
    "data/driver": {"uid": "driver-uid", "assignedNode": "n1", "assumed": true, "allVolumesBound": true}})"));
}

TEST_F(StateDump, OfAnEmptyClusterOmitsWhatIsEmpty) {
  view_ = {.configuration = view_.configuration, .queues = {{.path = "root"}}};
  const auto dump = get("/debug/fullstatedump");
  EXPECT_FALSE(dump.as_object().contains("applications"));
  EXPECT_EQ(dump.at("rmDiagnostics"), parsed(R"({"cache": {"statistics": {}}})"));
}

TEST_F(StateDump, IsWrittenPieceByPieceFromOneView) {
  view_.nodes.resize(2000, view_.nodes[1]);
  int views = 0;
  http::Response response =
      routes({.view =
                  [&](ViewScope /*scope*/) {
                    ++views;
                    return std::make_shared<const ClusterView>(view_);
                  }},
             events_, history_, metrics_)({.target = "/debug/fullstatedump"}, Viewer::unrestricted());
  response.fill_chunk();
  EXPECT_THAT(response.body, testing::StartsWith("{\n  \"timestamp\": 0,\n  \"partitions\": [\n    {\n"));
  EXPECT_LT(response.body.size(), 70'000);
  while (response.rest(response.body)) {
  }
  EXPECT_GT(response.body.size(), 700'000);
  EXPECT_EQ(views, 1);
}

TEST_F(StateDump, IsFoundFromItsOldPath) {
  const http::Response response = call("/ws/v1/fullstatedump?a=b");
  EXPECT_EQ(response.status, http::Status::MovedPermanently);
  EXPECT_THAT(response.headers, testing::ElementsAre(testing::Pair("Location", "/debug/fullstatedump?a=b")));
}

TEST(Indented, LeavesStringsAndEmptyValuesAloneWhereverAPieceEnds) {
  const std::string compact = R"({"a":[1,{},[]],"b\\":"{\",:[\\","c":{"d":null}})";
  const JsonStream stream = indented([&compact, next = std::size_t{0}](std::string& out) mutable {
    out += compact[next++];
    return next < compact.size();
  });
  std::string text;
  while (stream(text)) {
  }
  EXPECT_EQ(text, R"({
  "a": [
    1,
    {},
    []
  ],
  "b\\": "{\",:[\\",
  "c": {
    "d": null
  }
})");
}

}  // namespace
}  // namespace alicorn::api
