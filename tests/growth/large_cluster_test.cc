// What the engine allocates and keeps for each node, application and pod.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "engine/engine.h"
#include "growth/allocations.h"
#include "model/spec_sharing.h"

namespace alicorn::test {
namespace {

class LargeCluster : public testing::Test {
 protected:
  static constexpr std::size_t kMany = 3000;

  static constexpr Instant kStart{std::chrono::hours(1)};

  explicit LargeCluster(WaitStatuses statuses = WaitStatuses::Omitted) : engine(nullptr, statuses) {
    constexpr const char* kQueues =
        "partitions: [{name: default, queues: [{name: root, submitacl: '*', queues: [{name: ml}]}]}]";
    std::vector<Fact> facts = {
        TimeIs{kStart},
        ConfigurationChanged{
            load_configuration({}, {.data = {{"queues.yaml", kQueues}}}, nullptr).value().configuration},
        NamespaceSeen{std::make_shared<const NamespaceSpec>(NamespaceSpec{.name = "team"})}};
    for (const Source source : kSources) facts.emplace_back(Synced{source});
    step(facts);
  }

  void step(const std::vector<Fact>& facts) {
    engine.step(facts);
    engine.take_report();
  }

  void add_nodes(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const NodeSpec node = {.name = fmt::format("node-{}", nodes_++), .capacity = {{"pods", 10}, {"vcore", 1000}}};
      step({NodeSeen{std::make_shared<const NodeSpec>(node)}});
    }
  }

  // Returns the bytes that stay for each, with its spec. No node has room for them.
  std::size_t add_waiting_pods(std::size_t count, std::size_t per_application) {
    const std::size_t before = bytes_in_use();
    for (std::size_t i = 0; i < count; ++i) {
      const std::string application = fmt::format("job-{}", i / per_application);
      step({PodSeen{sharing_.share({.uid = fmt::format("{:036}", i),
                                    .namespace_name = "team",
                                    .name = fmt::format("{}-worker-{:08}", application, i),
                                    .membership = Membership{.application_id = application, .queue = "root.ml"},
                                    .requests = {{"pods", 1}, {"vcore", 2000}}})}});
    }
    return (bytes_in_use() - before) / count;
  }

  template <typename Work>
  static std::size_t bytes_allocated_by(const Work& work) {
    const std::size_t before = bytes_ever_allocated();
    work();
    return bytes_ever_allocated() - before;
  }

  Engine engine;

 private:
  SpecSharing sharing_;
  std::size_t nodes_ = 0;
};

TEST_F(LargeCluster, AWaitingPodKeepsLittleMemory) { EXPECT_LT(add_waiting_pods(kMany, kMany), 760U); }

TEST_F(LargeCluster, AWaitingApplicationKeepsLittleMemory) { EXPECT_LT(add_waiting_pods(kMany, 1), 2650U); }

TEST_F(LargeCluster, ASummaryAllocatesNothingForANodeOrAWaitingApplication) {
  const auto summarize = [this] { engine.view(ViewScope::Summary); };
  add_nodes(1);
  const std::size_t of_one_node = bytes_allocated_by(summarize);
  add_nodes(kMany);
  EXPECT_LT(bytes_allocated_by(summarize), of_one_node + kMany);  // The allocator rounds some blocks up.
  EXPECT_EQ(engine.view(ViewScope::Summary).node_usage.by_resource.at("vcore").front(), kMany + 1);

  add_waiting_pods(kMany, 1);
  EXPECT_LT(bytes_allocated_by(summarize), of_one_node + kMany);
  EXPECT_EQ(engine.view(ViewScope::Summary).queues.front().waiting_pods, kMany);
}

TEST_F(LargeCluster, ASnapshotThatWouldBeTooLargeIsOnlyCounted) {
  add_nodes(1);
  add_waiting_pods(kMany, kMany);
  EXPECT_EQ(bytes_allocated_by([this] { engine.snapshot(kMany); }), 0U);
  EXPECT_EQ(engine.snapshot(kMany).objects_left_out, kMany + 1);
  EXPECT_GT(engine.snapshot(kMany + 1).objects.size(), kMany);
}

class LargeClusterEvents : public LargeCluster {
 protected:
  LargeClusterEvents() : LargeCluster(WaitStatuses::Posted) {}

  std::ptrdiff_t events_of_step(const std::vector<Fact>& facts) {
    return std::ranges::count_if(engine.step(facts), [](const Effect& effect) {
      const auto* event = std::get_if<PostEvent>(&effect);
      return event != nullptr && event->reason == "FailedScheduling";
    });
  }
};

TEST_F(LargeClusterEvents, ThoseThatCountNodesAreSpreadOverStepsAndOverTime) {
  constexpr std::size_t kNodes = 25'000;
  constexpr Amount kSizes = 100;
  add_nodes(kNodes);
  std::vector<Fact> pods;
  pods.reserve(kSizes);
  for (Amount i = 0; i < kSizes; ++i) {
    pods.emplace_back(PodSeen{
        std::make_shared<const PodSpec>(PodSpec{.uid = std::to_string(i),
                                                .namespace_name = "team",
                                                .name = std::to_string(i),
                                                .membership = Membership{.application_id = "job", .queue = "root.ml"},
                                                .requests = {{"pods", 1}, {"vcore", 2000 + i}}})});
  }
  std::ptrdiff_t events = events_of_step(pods);
  for (Amount step = 0; step < kSizes; ++step) {
    const std::ptrdiff_t more = events_of_step({});
    EXPECT_LE(more, 4);
    events += more;
  }
  // The burst is worth 10 s, of which the last is saved up for a batch, and each event costs an eighth of a second.
  EXPECT_GE(events, 72);
  EXPECT_LE(events, 80);
}

}  // namespace
}  // namespace alicorn::test
