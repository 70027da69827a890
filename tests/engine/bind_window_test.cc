#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "engine/engine.h"
#include "engine/test_cluster.h"
#include "engine/writes/binder.h"

namespace alicorn::test {
namespace {

constexpr std::size_t kWindow = engine::Binder::kWindow;

// These stories need more pods than a scenario could list.
class BindWindow : public testing::Test {
 protected:
  BindWindow() {
    cluster.configure("");
    cluster.put(NamespaceSpec{.name = "default"});
    cluster.put(NodeSpec{.name = "n1", .capacity = {{"pods", 100'000}}});
    cluster.relist();
  }

  void submit(const std::string& application, std::size_t count, std::int32_t priority = 0) {
    for (std::size_t i = 0; i < count; ++i) {
      cluster.put(PodSpec{.namespace_name = "default",
                          .name = application + std::to_string(i),
                          .membership = {.application_id = application},
                          .requests = {{"pods", 1}},
                          .priority = priority});
    }
  }

  void answer(const std::vector<Bind>& binds, WriteOutcome outcome) {
    for (const Bind& bind : binds) cluster.unheard.emplace_back(WriteEnded{.id = bind.id, .outcome = outcome});
  }

  std::vector<Bind> step() {
    std::vector<Fact> facts = {TimeIs{cluster.now}};
    facts.insert(facts.end(), cluster.unheard.begin(), cluster.unheard.end());
    cluster.unheard.clear();
    std::vector<Bind> binds;
    for (const Effect& effect : scheduler.step(facts)) {
      EXPECT_FALSE(std::holds_alternative<SetWaitingCondition>(effect)) << "no pod here lacks a node";
      if (const auto* bind = std::get_if<Bind>(&effect)) binds.push_back(*bind);
    }
    EXPECT_THAT(scheduler.audit(), testing::IsEmpty());
    return binds;
  }

  TestCluster cluster;
  Engine scheduler;
};

TEST_F(BindWindow, AnUrgentPodTakesTheNextPlace) {
  submit("bulk", 2 * kWindow);
  const std::vector<Bind> first = step();
  ASSERT_EQ(first.size(), kWindow);

  submit("urgent", 1, 100);
  EXPECT_THAT(step(), testing::IsEmpty());
  answer({first.front()}, WriteOutcome::Landed);
  const std::vector<Bind> next = step();
  ASSERT_EQ(next.size(), 1U);
  EXPECT_EQ(next.front().pod->name, "urgent0");
}

TEST_F(BindWindow, FailingBindsLeaveHalfOfItToOthers) {
  submit("failing", kWindow);
  answer(step(), WriteOutcome::Unclear);
  EXPECT_THAT(step(), testing::IsEmpty());

  cluster.now += std::chrono::seconds(1);
  submit("healthy", kWindow);
  const auto is_healthy = [](const Bind& bind) { return bind.pod->name.starts_with("healthy"); };
  const std::vector<Bind> binds = step();
  EXPECT_EQ(binds.size(), kWindow);
  EXPECT_EQ(std::ranges::count_if(binds, is_healthy), kWindow / 2);
}

}  // namespace
}  // namespace alicorn::test
