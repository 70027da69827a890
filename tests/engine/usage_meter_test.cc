#include "engine/state/usage_meter.h"

#include <gtest/gtest.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "engine/engine.h"

namespace alicorn::engine {
namespace {

TEST(UsageMeter, SumsStayWhenShortLivedNamespacesAndUsersAreForgotten) {
  constexpr std::size_t kNamespaces = UsageMeter::kMostIdle + 50;
  constexpr const char* kQueues =
      "partitions: [{name: default, queues: [{name: root, submitacl: '*', queues: [{name: default}]}]}]";
  Instant now(std::chrono::hours(1));
  std::vector<Fact> start = {
      TimeIs{now},
      ConfigurationChanged{load_configuration({}, {.data = {{"queues.yaml", kQueues}}}, nullptr).value().configuration},
      NodeSeen{std::make_shared<const NodeSpec>(NodeSpec{.name = "n1", .capacity = {{"pods", 10}}})}};
  for (const Source source : kSources) start.emplace_back(Synced{source});
  Engine engine;
  engine.step(start);

  for (std::size_t i = 0; i < kNamespaces; ++i) {
    const std::string name = std::to_string(i);
    const PodSpec pod = {
        .uid = name,
        .namespace_name = name,
        .name = "build",
        .created = now,
        .membership = Membership{.application_id = name, .queue = "root.default", .user = {i % 2 == 0 ? "ci" : name}},
        .requests = {{"pods", 1}}};
    engine.step(std::vector<Fact>{NamespaceSeen{std::make_shared<const NamespaceSpec>(NamespaceSpec{.name = name})},
                                  PodSeen{std::make_shared<const PodSpec>(pod)}});
    now += std::chrono::seconds(1);
    engine.step(std::vector<Fact>{TimeIs{now}, PodGone{name}, NamespaceGone{name}});
  }

  const ClusterView view = engine.view(ViewScope::Full);
  double pod_seconds = 0;
  double of_ci = 0;
  std::size_t named = 0;
  for (MeterRow row : view.meters) {
    pod_seconds += row.resource_seconds["pods"];
    of_ci += row.user == "ci" ? row.resource_seconds["pods"] : 0;
    named += row.namespace_name.empty() ? 0 : 1;
  }
  EXPECT_EQ(pod_seconds, kNamespaces);
  EXPECT_EQ(of_ci, kNamespaces / 2);
  EXPECT_EQ(named, UsageMeter::kMostIdle);
  EXPECT_TRUE(view.applications.empty()) << "each ends with its namespace";
}

TEST(UsageMeter, ReportsWhenPodsBeginAndStopToHoldRoom) {
  constexpr const char* kQueues =
      "partitions: [{name: default, queues: [{name: root, submitacl: '*', queues: [{name: default}]}]}]";
  const Instant bound(std::chrono::hours(1));
  const Instant start = bound + std::chrono::hours(1);
  const Instant end = start + std::chrono::hours(1);
  std::vector<Fact> facts = {
      TimeIs{start},
      ConfigurationChanged{load_configuration({}, {.data = {{"queues.yaml", kQueues}}}, nullptr).value().configuration},
      NamespaceSeen{std::make_shared<const NamespaceSpec>(NamespaceSpec{.name = "ml"})},
      NodeSeen{std::make_shared<const NodeSpec>(NodeSpec{.name = "n1", .capacity = {{"pods", 10}}})}};
  for (const std::string name : {"a", "b"}) {
    PodSpec pod = {.uid = name,
                   .namespace_name = "ml",
                   .name = name,
                   .membership = Membership{.application_id = "job", .queue = "root.default", .user = {"ann"}},
                   .requests = {{"pods", 1}}};
    pod.node_name = "n1";
    pod.bound_at = bound;
    facts.emplace_back(PodSeen{std::make_shared<const PodSpec>(pod)});
  }
  for (const Source source : kSources) facts.emplace_back(Synced{source});
  Engine engine;
  EXPECT_FALSE(engine.take_usage().synced);
  engine.step(facts);

  const UsageChanges found = engine.take_usage();
  EXPECT_TRUE(found.synced);
  ASSERT_EQ(found.changes.size(), 1);
  EXPECT_EQ(found.changes[0].owner, (UsageOwner{"root.default", "ml", "ann"}));
  EXPECT_EQ(std::tie(found.changes[0].from, found.changes[0].until, found.changes[0].pods),
            std::tuple(bound, kNever, 2));

  engine.step(std::vector<Fact>{TimeIs{end}, PodGone{"a"}});
  const std::vector<UsageChange> ended = engine.take_usage().changes;
  ASSERT_EQ(ended.size(), 1);
  EXPECT_EQ(std::tie(ended[0].from, ended[0].until, ended[0].pods), std::tuple(bound, end, 1));
  const std::vector<UsageChange> running = engine.running_usage();
  ASSERT_EQ(running.size(), 1);
  EXPECT_EQ(std::tie(running[0].from, running[0].until, running[0].pods), std::tuple(bound, kNever, 1));
}

}  // namespace
}  // namespace alicorn::engine
