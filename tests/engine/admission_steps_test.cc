#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "engine/engine.h"

namespace alicorn::engine {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// An engine that admits two pods in a step, on a node with three cores.
class AdmissionInSteps : public testing::Test {
 protected:
  static constexpr Instant kNow{std::chrono::hours(1)};

  // Each asks for a core, and is as many seconds young as the digit that ends its name.
  static Fact pod(const std::string& name, const std::string& node = "") {
    return PodSeen{
        std::make_shared<const PodSpec>(PodSpec{.uid = name,
                                                .namespace_name = "team",
                                                .name = name,
                                                .created = Instant(std::chrono::seconds(name.back() - '0')),
                                                .membership = Membership{.application_id = name, .queue = "root.ml"},
                                                .requests = {{"pods", 1}, {"vcore", 1000}},
                                                .node_name = node})};
  }

  void list(const std::vector<Fact>& pods) {
    constexpr const char* kQueues =
        "partitions: [{name: default, queues: [{name: root, submitacl: '*', queues: "
        "[{name: ml, resources: {max: {vcore: 2}}}]}]}]";
    std::vector<Fact> facts = {
        TimeIs{kNow},
        ConfigurationChanged{
            load_configuration({}, {.data = {{"queues.yaml", kQueues}}}, nullptr).value().configuration},
        NamespaceSeen{std::make_shared<const NamespaceSpec>(NamespaceSpec{.name = "team"})},
        NodeSeen{std::make_shared<const NodeSpec>(NodeSpec{.name = "n1", .capacity = {{"pods", 9}, {"vcore", 3000}}})}};
    facts.insert(facts.end(), pods.begin(), pods.end());
    for (const Source source : kSources) facts.emplace_back(Synced{source});
    step(facts);
  }

  void step(const std::vector<Fact>& facts = {}) {
    wakes_at_once = false;
    for (const Effect& effect : engine.step(facts)) {
      if (const auto* bind = std::get_if<Bind>(&effect)) bound.push_back(bind->pod->name);
      if (const auto* wake = std::get_if<WakeAt>(&effect)) wakes_at_once = wake->when == kNow;
    }
    ASSERT_THAT(engine.audit(), IsEmpty());
  }

  std::vector<std::string> admitted() const {
    std::vector<std::string> ids;
    for (const ApplicationRow& application : engine.view(ViewScope::Full).applications) ids.push_back(application.id);
    return ids;
  }

  Engine engine{nullptr, WaitStatuses::Posted, 2};
  std::vector<std::string> bound;
  bool wakes_at_once = false;
};

TEST_F(AdmissionInSteps, NothingIsPlacedUntilEveryRunningPodCountsInItsQueue) {
  list({pod("p5", "n1"), pod("p4"), pod("p3"), pod("p2"), pod("p1")});
  EXPECT_THAT(admitted(), ElementsAre("p1", "p2"));
  step();
  EXPECT_THAT(admitted(), ElementsAre("p1", "p2", "p3", "p4"));
  EXPECT_THAT(bound, IsEmpty());
  EXPECT_TRUE(wakes_at_once);
  EXPECT_FALSE(engine.is_synced());
  step();
  EXPECT_THAT(bound, ElementsAre("p1"));
  EXPECT_TRUE(engine.is_synced());
}

TEST_F(AdmissionInSteps, PodsMayGoAndComeBetweenTheSteps) {
  list({pod("p1"), pod("p2"), pod("p3"), pod("p4")});
  step({PodGone{"p3"}, pod("p5", "n1"), pod("p4", "n1")});
  EXPECT_THAT(admitted(), ElementsAre("p1", "p2", "p4", "p5"));
  EXPECT_THAT(bound, IsEmpty());
  EXPECT_TRUE(engine.is_synced());
}

TEST_F(AdmissionInSteps, ABurstAfterTheStartLeavesTheEngineSynced) {
  list({});
  step({pod("p1"), pod("p2"), pod("p3")});
  EXPECT_THAT(bound, IsEmpty());
  EXPECT_TRUE(wakes_at_once);
  EXPECT_TRUE(engine.is_synced());
  step();
  EXPECT_THAT(bound, ElementsAre("p1", "p2"));
}

TEST_F(AdmissionInSteps, AStandbyAsksToBeWokenToo) {
  step({StandingBy{}});
  list({pod("p1"), pod("p2"), pod("p3")});
  EXPECT_TRUE(wakes_at_once);
  step();
  EXPECT_THAT(admitted(), ElementsAre("p1", "p2", "p3"));
  EXPECT_FALSE(wakes_at_once);
}

}  // namespace
}  // namespace alicorn::engine
