#include <fmt/core.h>
#include <gmock/gmock.h>

#include <chrono>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "api/browse/answers.h"
#include "api/browse/timeline.h"
#include "api/browse/timeline_bars.h"
#include "api/permissions/visible_view.h"
#include "api/scene.h"

namespace alicorn::api::browse {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Nodes of 8 GPUs, on which each job has one pod, in the namespace `ml` unless another is given.
class NodePages : public testing::Test {
 protected:
  static constexpr const char* kGpus = "nvidia.com/gpu";
  static Instant minute(int count) { return Instant(std::chrono::minutes(count)); }

  NodePages() {
    const ConfigMapData data = {.data = {{"alicorn.topology.levels", "example.com/block,rack"}}};
    view_.configuration = load_configuration({}, data, nullptr).value().configuration;
    add_node("a", "x", "r10");
    add_node("b", "x", "r1");
    add_node("c", "y", "r1");
    add_node("d", "x", "r2");
    add_node("e", "x", "r2");
    view_.nodes.push_back({std::make_shared<const NodeSpec>(NodeSpec{.name = "f", .not_ready = true})});
  }

  void add_node(const std::string& name, const std::string& block, const std::string& rack) {
    view_.nodes.push_back({std::make_shared<const NodeSpec>(
        NodeSpec{.name = name, .labels = {{"example.com/block", block}, {"rack", rack}}, .capacity = {{kGpus, 8}}})});
  }

  // In the order of their IDs. The pod runs on `pod.node`, or is nominated for a node.
  void add_job(const std::string& id, Amount gpus, PodRow pod, const std::string& space = "ml") {
    const auto index = static_cast<RowIndex>(view_.pods.size());
    pod.application = index;
    pod.spec = std::make_shared<const PodSpec>(
        PodSpec{.namespace_name = space, .name = id + "-0", .requests = {{kGpus, gpus}}});
    view_.applications.push_back({.id = id, .namespace_name = space, .pods = {index}});
    if (pod.node) {
      view_.nodes[*pod.node].pods.push_back(index);
      view_.nodes[*pod.node].allocated[kGpus] += gpus;
    } else {
      view_.nodes[pod.nomination.value().node.value()].nominees.push_back(index);
      view_.applications.back().estimate = StartEstimate();
    }
    view_.pods.push_back(std::move(pod));
  }

  json::object ask(json::object (*route)(BrowseRequest&), const StringMap& query = {}) const {
    const http::Request sent;
    const http::Call call = {.request = sent, .path = {{"name", "a"}}, .query = query};
    const Sources sources;
    const ViewPtr whole = std::make_shared<const ClusterView>(view_);
    BrowseRequest request(call, sources, visible_part(whole, ViewScope::Full, viewer_, namespaces_), viewer_,
                          namespaces_);
    return route(request);
  }

  static std::vector<std::string> names_in(const json::object& page) {
    std::vector<std::string> names;
    for (const json::value& item : page.at("items").as_array()) names.emplace_back(item.at("name").as_string().c_str());
    return names;
  }

  std::vector<std::string> found_by(const std::string& search) const {
    return names_in(ask(list_nodes, {{"search", search}}));
  }

  json::array first_bars(const StringMap& query = {}) const {
    return ask(show_timeline, query).at("items").at(0).at("bars").as_array();
  }

  void become_tenant_of_ml() {
    viewer_ = {.kind = Viewer::Kind::Tenant, .lists_nodes = true};
    namespaces_ = {};
    namespaces_.add("ml", {});
  }

  ClusterView view_ = {.now = minute(10), .queues = {{.path = "root"}}};
  Viewer viewer_ = Viewer::unrestricted();
  VisibleNamespaces namespaces_ = VisibleNamespaces::all();
};

TEST_F(NodePages, ALabelIsFoundByItsWholeValue) {
  EXPECT_THAT(found_by("rack=r1"), ElementsAre("b", "c"));
  EXPECT_THAT(found_by("RACK=R1 block=y"), ElementsAre("c"));
  EXPECT_THAT(found_by("example.com/block=y"), ElementsAre("c"));
  EXPECT_THAT(found_by("ack=r1"), IsEmpty());
  EXPECT_THAT(found_by("rack="), ElementsAre("a", "b", "c", "d", "e"));
  EXPECT_THAT(found_by("notready"), ElementsAre("f"));
}

TEST_F(NodePages, APodIsFoundByItsWholeName) {
  add_job("train-1", 1, {.node = 1});
  add_job("train-10", 1, {.node = 2});
  add_job("waits", 1, {.nomination = NominationRow{.node = 3}});
  for (const char* search : {"train-1", "train-1-0", "ml/train-1-0"}) EXPECT_THAT(found_by(search), ElementsAre("b"));
  EXPECT_THAT(found_by("other/train-1-0"), IsEmpty());
  EXPECT_THAT(found_by("waits-0"), ElementsAre("d"));
}

TEST_F(NodePages, RacksOfOneNameInTwoBlocksAreTwoDomains) {
  add_job("gang", 1, {.node = 3});
  const json::object map = ask(show_node_map, {{"application", "gang"}});
  EXPECT_EQ(map.at("domains"), parsed(R"([{"name": "x / r1", "nodes": [1]}, {"name": "x / r2", "nodes": [3, 4]},
      {"name": "x / r10", "nodes": [0]}, {"name": "y / r1", "nodes": [2]}, {"name": "", "nodes": [5]}])"));
  EXPECT_EQ(map.at("members"), parsed("[3]"));
  EXPECT_EQ(ask(show_node_map, {{"application", "gang"}, {"search", "rack=r2"}}).at("members"), parsed("[0]"));
  EXPECT_THAT(names_in(ask(show_timeline, {{"level", "example.com/block"}})), ElementsAre("x", "y", ""));
  EXPECT_THAT(names_in(ask(show_timeline, {{"application", "gang"}})), ElementsAre("d", "b", "e", "a", "c", "f"));
}

TEST_F(NodePages, ALevelWithOneNodeInEachDomainIsNoDefault) {
  view_.nodes.resize(4);
  EXPECT_EQ(ask(show_node_map).at("level"), "example.com/block");
}

TEST_F(NodePages, TheTimelineTellsWhatIsBackfilledPlannedOrWithoutEnd) {
  add_job("endless", 2, {.node = 1, .placed_at = minute(1)});
  add_job("filler", 1,
          {.node = 1, .placed_at = minute(9), .backfilled = true, .expected_end = ExpectedEnd{minute(12)}});
  add_job("large", 6,
          {.nomination = NominationRow{.node = 1, .planned_start = ExpectedEnd{minute(20)}},
           .run_limit = std::chrono::minutes(5)});
  EXPECT_EQ(first_bars(), parsed(R"([
      {"kind": "running", "applications": 1, "pods": 1, "amount": 2, "application": "endless",
       "start": {"at": "1970-01-01T00:01:00Z", "basis": "limits"}},
      {"kind": "backfilled", "applications": 1, "pods": 1, "amount": 1, "application": "filler",
       "start": {"at": "1970-01-01T00:09:00Z", "basis": "limits"}, "end": {"at": "1970-01-01T00:12:00Z", "basis": "limits"}},
      {"kind": "planned", "applications": 1, "pods": 1, "amount": 6, "application": "large",
       "start": {"at": "1970-01-01T00:20:00Z", "basis": "limits"}, "end": {"at": "1970-01-01T00:25:00Z", "basis": "limits"}}
  ])"));
  EXPECT_THAT(names_in(ask(show_timeline, {{"show", "held"}})), ElementsAre("b"));
}

TEST_F(NodePages, AWaitingJobStartsByItsEstimateWhereThatDiffersFromItsHold) {
  add_job("large", 8, {.nomination = NominationRow{.node = 1, .planned_start = ExpectedEnd{minute(20)}}});
  const auto start = [this] { return ask(show_timeline).at("waiting").at("items").at(0).at("start").at("at"); };
  EXPECT_EQ(start(), "1970-01-01T00:20:00Z");
  view_.applications[0].estimate = StartEstimate{.start = ExpectedStart{minute(11)}};
  EXPECT_EQ(start(), "1970-01-01T00:11:00Z");
}

TEST_F(NodePages, AWaitingGangCountsAMemberAndItsPlaceholderOnce) {
  add_job("gang", 8, {.nomination = NominationRow{.node = 1}});
  view_.applications[0].pending = {{kGpus, 16}};
  view_.applications[0].demand = {{kGpus, 8}};
  EXPECT_EQ(ask(show_timeline).at("waiting").at("items").at(0).at("pending").at(kGpus), 8);
}

TEST_F(NodePages, APlaceholderHoldsItsNodeAndDoesNotRun) {
  add_job("gang", 8, {.node = 1});
  PodSpec placeholder = *view_.pods[0].spec;
  placeholder.membership.edit().placeholder = true;
  view_.pods[0].spec = std::make_shared<const PodSpec>(placeholder);
  const StringMap lit = {{"application", "gang"}};
  EXPECT_EQ(first_bars(lit).at(0).at("kind"), "placeholders");
  EXPECT_EQ(ask(show_node_map, lit).at("members"), json::array());
  EXPECT_EQ(ask(show_node_map, lit).at("heldForMembers"), json::array{1});
}

TEST_F(NodePages, AGatedJobWaitsWithNoStart) {
  view_.unadmitted.push_back({.id = "gated", .namespace_name = "ml"});
  const json::value waiting = ask(show_timeline).at("waiting");
  EXPECT_EQ(waiting.at("total"), 1U);
  EXPECT_EQ(waiting.at("items").at(0).at("application"), "gated");
  EXPECT_FALSE(waiting.at("items").at(0).as_object().contains("start"));
}

TEST_F(NodePages, ACrowdedRowIsBoundedAndLosesNothing) {
  for (int job = 1000; job < 2000; ++job) add_job(fmt::format("job-{}", job), 1, {.node = 1});
  const json::array bars = first_bars({{"application", "job-1999"}});
  ASSERT_EQ(bars.size(), kMostJobsInRow + 1);
  EXPECT_EQ(bars.front().at("application"), "job-1999");
  EXPECT_EQ(bars.back().at("applications"), 1000 - kMostJobsInRow);
  EXPECT_EQ(bars.back().at("amount"), 1000 - kMostJobsInRow);
}

TEST_F(NodePages, ATenantSeesOnlyHowMuchOthersTake) {
  const DeviceId device = {.driver = "gpu.test", .pool = "a", .name = "g0"};
  const auto given = std::make_shared<const DeviceAllocation>(DeviceAllocation{.devices = {{.device = device}}});
  view_.nodes[0].devices = {{.id = device, .in_use = true}};
  add_job("own", 1, {.node = 0});
  add_job("secret", 3, {.node = 0, .expected_end = ExpectedEnd{minute(12)}, .claims = {{"secret/claim", given}}},
          "secret");
  add_job("secret-hold", 8, {.nomination = NominationRow{.node = 0}}, "secret");
  const StringMap lit = {{"application", "secret"}, {"search", "rack=r10"}};
  EXPECT_EQ(ask(show_node).at("devices").at("items").at(0).at("holders").at(0).at("claim"), "secret/claim");

  become_tenant_of_ml();
  for (const auto route : {show_timeline, show_node, show_node_map, list_nodes}) {
    std::string text;
    append_json(ask(route, lit), text);
    EXPECT_THAT(text, testing::Not(testing::HasSubstr("secret")));
  }
  EXPECT_EQ(first_bars(lit).at(1), parsed(R"({"kind": "hidden", "applications": 0, "pods": 0, "amount": 3})"));
  EXPECT_EQ(ask(show_timeline).at("waiting").at("total"), 0);
  EXPECT_EQ(ask(show_node).at("devices").at("items").at(0).at("inUse"), true);
  EXPECT_EQ(ask(show_node_map, lit).at("members"), parsed("[]"));
  EXPECT_EQ(ask(show_node_map).at("level"), "rack");
  EXPECT_THAT(found_by("secret-0"), IsEmpty());
}

}  // namespace
}  // namespace alicorn::api::browse
