#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "engine/engine.h"
#include "engine/explain/announcer.h"
#include "engine/writes/binder.h"
#include "engine/writes/placeholder_writer.h"
#include "harness/scenario_words.h"
#include "harness/test_cluster.h"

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
                          .membership = Membership{.application_id = application},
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
    effects = scheduler.step(facts);
    for (const Effect& effect : effects) {
      EXPECT_FALSE(std::holds_alternative<SetWaitingCondition>(effect)) << "no pod here lacks a node";
      if (const auto* bind = std::get_if<Bind>(&effect)) binds.push_back(*bind);
    }
    EXPECT_THAT(scheduler.audit(), testing::IsEmpty());
    return binds;
  }

  template <typename Kind>
  std::vector<Kind> latest() const {
    std::vector<Kind> found;
    for (const Effect& effect : effects) {
      if (const auto* one = std::get_if<Kind>(&effect)) found.push_back(*one);
    }
    return found;
  }

  void submit_gang(const std::string& application, int members) {
    PodSpec pod{.namespace_name = "default",
                .name = application,
                .membership = Membership{.application_id = application},
                .requests = {{"pods", 1}}};
    edit(pod, {fmt::format("gang=all:{}:1", members)});
    cluster.put(std::move(pod));
  }

  TestCluster cluster;
  Engine scheduler;
  Effects effects;  // Of the latest step.
};

TEST_F(BindWindow, AnUrgentPodTakesTheNextPlace) {
  submit("bulk", 2 * kWindow);
  const std::vector<Bind> first = step();
  ASSERT_EQ(first.size(), kWindow);

  submit("urgent", 1, 100);
  EXPECT_THAT(step(), testing::IsEmpty());
  EXPECT_EQ(scheduler.explain_pod("default", "urgent0").value().cause, Cause::Turn);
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

TEST_F(BindWindow, ASmallGangsPlaceholdersAreCreatedBeforeTheRestOfAHugeOnes) {
  submit_gang("huge", 100'000);
  step();
  const std::vector<CreatePlaceholder> first = latest<CreatePlaceholder>();
  ASSERT_EQ(first.size(), engine::PlaceholderWriter::kWindow);

  submit_gang("small", 1);
  cluster.unheard.emplace_back(WriteEnded{.id = first[0].id, .outcome = cluster.carry_out(first[0])});
  step();
  const std::vector<CreatePlaceholder> next = latest<CreatePlaceholder>();
  ASSERT_EQ(next.size(), 1U);
  EXPECT_EQ(next[0].owner->name, "small");
}

TEST_F(BindWindow, ExplanationsArePostedAtABoundedRateAndANewcomerIsNotLast) {
  const auto told = [&] {
    std::vector<std::string> pods;
    for (const PostEvent& event : latest<PostEvent>()) {
      if (event.reason == "FailedScheduling") pods.push_back(event.regarding.name);
    }
    return pods;
  };
  QueueFileDraft draft;
  draft.add_queue("root.default", "resources: {max: {pods: 1}}");
  cluster.configure(draft.yaml());
  submit("bulk", 2000);
  step();
  EXPECT_EQ(told().size(), engine::Announcer::kBurst);

  cluster.now += std::chrono::seconds(1);
  submit("newcomer", 1);
  step();
  EXPECT_EQ(told().size(), std::chrono::seconds(1) / engine::Announcer::kInterval);
  EXPECT_THAT(told(), testing::Contains("newcomer0"));

  // Those that have never been told go before the renewals of the others.
  cluster.now += engine::Announcer::kRenewal;
  step();
  EXPECT_EQ(told().size(), engine::Announcer::kBurst);
  EXPECT_THAT(told(), testing::Not(testing::Contains("newcomer0")));
}

}  // namespace
}  // namespace alicorn::test
