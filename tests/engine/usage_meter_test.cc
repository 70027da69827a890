#include "engine/state/usage_meter.h"

#include <gtest/gtest.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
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

}  // namespace
}  // namespace alicorn::engine
