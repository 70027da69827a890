#include "engine/commit/bind_window.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "engine/commit/status_writer.h"
#include "engine/engine.h"
#include "engine/gangs/placeholder_writer.h"
#include "engine/report/wait_events.h"
#include "harness/scenario_words.h"
#include "harness/test_cluster.h"

namespace alicorn::test {
namespace {

constexpr std::size_t kWindow = engine::BindWindow::kSize;

// These stories need more pods than a scenario could list.
class BindWindow : public testing::Test {
 protected:
  BindWindow() {
    cluster.configure("");
    for (const char* name : {"default", "other"}) cluster.put(NamespaceSpec{.name = name});
    cluster.put(NodeSpec{.name = "n1", .capacity = {{"pods", 100'000}}});
    cluster.relist();
  }

  void submit(const std::string& application, std::size_t count, std::int32_t priority = 0,
              const std::string& namespace_name = "default") {
    for (std::size_t i = 0; i < count; ++i) {
      cluster.put(PodSpec{.namespace_name = namespace_name,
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

  void submit_gang(const std::string& application, int members, const std::string& namespace_name = "default") {
    PodSpec pod{.namespace_name = namespace_name,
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
  EXPECT_EQ(scheduler.explain_pod("default", "urgent0").value().cause, Cause::Order);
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

TEST_F(BindWindow, BindsThatHangInOneNamespaceLeaveAllOfItToAnother) {
  submit("hanging", 10 * kWindow, 100);
  ASSERT_EQ(step().size(), kWindow);
  submit("healthy", 2 * kWindow, 0, "other");
  EXPECT_THAT(step(), testing::IsEmpty());
  EXPECT_EQ(latest<WakeAt>().at(0).when, cluster.now + engine::BindWindow::kPatience);

  cluster.now += engine::BindWindow::kPatience;
  const auto of_other = [](std::vector<Bind> binds) {
    std::erase_if(binds, [](const Bind& bind) { return bind.pod->namespace_name != "other"; });
    return binds;
  };
  const std::vector<Bind> binds = step();
  EXPECT_EQ(of_other(binds).size(), kWindow);
  EXPECT_EQ(binds.size(), kWindow + kWindow / 2);
  answer(of_other(binds), WriteOutcome::Landed);
  const std::vector<Bind> rest = step();
  EXPECT_EQ(of_other(rest).size(), kWindow);
  EXPECT_EQ(rest.size(), kWindow);
}

TEST_F(BindWindow, ANamespaceWhoseBindsAreSlowLosesNoRoomToALowerPriority) {
  cluster.put(NodeSpec{.name = "n1", .capacity = {{"pods", 4 * kWindow}}});
  submit("slow", 4 * kWindow, 100);
  submit("later", 1, 0, "other");
  step();
  cluster.now += engine::BindWindow::kPatience;
  scheduler.step(std::vector<Fact>{TimeIs{cluster.now}});
  EXPECT_EQ(scheduler.explain_application("slow").value().waiting.at(0).first.cause, Cause::Bind);
  EXPECT_EQ(scheduler.explain_pod("other", "later0").value().cause, Cause::Nodes);
}

TEST_F(BindWindow, ALoneNamespaceWhoseBindsHangLeavesTheRestOfTheRoomFree) {
  cluster.put(NodeSpec{.name = "n1", .capacity = {{"pods", 2 * kWindow}}});
  submit("hanging", 4 * kWindow);
  const std::vector<Bind> first = step();
  cluster.now += engine::BindWindow::kPatience;
  EXPECT_THAT(step(), testing::IsEmpty());

  submit("newcomer", 1, 1, "other");
  const std::vector<Bind> next = step();
  ASSERT_EQ(next.size(), 1U);
  EXPECT_EQ(next.front().pod->name, "newcomer0");

  answer(first, WriteOutcome::Landed);
  EXPECT_EQ(step().size(), kWindow - 1);
}

TEST_F(BindWindow, OneBindThatHangsDoesNotStopItsNamespace) {
  submit("hanging", 1);
  step();
  cluster.now += engine::BindWindow::kPatience;
  submit("healthy", kWindow);
  const std::vector<Bind> binds = step();
  EXPECT_EQ(binds.size(), kWindow / 2);
  answer(binds, WriteOutcome::Landed);
  EXPECT_EQ(step().size(), kWindow / 2);
}

TEST_F(BindWindow, AnUrgentPodOfASlowNamespaceIsBoundBeforeThoseThatWait) {
  submit("bulk", 4 * kWindow);
  submit("later", 1, -1, "other");
  step();
  cluster.now += engine::BindWindow::kPatience;
  const std::vector<Bind> second = step();
  submit("urgent", 1, 100);
  EXPECT_THAT(step(), testing::IsEmpty());

  answer({second.front()}, WriteOutcome::Landed);
  EXPECT_EQ(step().at(0).pod->name, "urgent0");
}

TEST_F(BindWindow, CreationsThatHangInOneNamespaceLeaveAnotherItsShare) {
  submit_gang("hanging", 1000);
  step();
  submit_gang("healthy", 1000, "other");
  step();
  const std::vector<CreatePlaceholder> next = latest<CreatePlaceholder>();
  ASSERT_EQ(next.size(), engine::PlaceholderWriter::kWindow / 2);
  for (const CreatePlaceholder& create : next) EXPECT_EQ(create.owner->name, "healthy");
}

TEST_F(BindWindow, StatusWritesThatHangInOneNamespaceLeaveAnotherItsShare) {
  cluster.put(NodeSpec{.name = "n1", .capacity = {{"pods", 0}}});
  const auto conditions_after = [&](const std::string& namespace_name) {
    submit(namespace_name, 200, 0, namespace_name);
    cluster.now += std::chrono::seconds(1);
    cluster.unheard.emplace_front(TimeIs{cluster.now});
    effects = scheduler.step(std::vector(cluster.unheard.begin(), cluster.unheard.end()));
    cluster.unheard.clear();
    return latest<SetWaitingCondition>();
  };
  EXPECT_EQ(conditions_after("default").size(), engine::StatusWriter::kWindow);
  const std::vector<SetWaitingCondition> next = conditions_after("other");
  ASSERT_EQ(next.size(), engine::StatusWriter::kWindow / 2);
  for (const SetWaitingCondition& write : next) EXPECT_EQ(write.pod->namespace_name, "other");
}

TEST_F(BindWindow, ASmallGangsPlaceholdersAreCreatedBeforeTheRestOfAHugeOnes) {
  submit_gang("huge", 10'000);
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
  EXPECT_EQ(told().size(), engine::WaitEvents::kBurst);

  cluster.now += std::chrono::seconds(1);
  submit("newcomer", 1);
  step();
  EXPECT_EQ(told().size(), std::chrono::seconds(1) / engine::WaitEvents::kInterval);
  EXPECT_THAT(told(), testing::Contains("newcomer0"));

  // Those that have never been told go before the renewals of the others.
  cluster.now += engine::WaitEvents::kRenewal;
  step();
  EXPECT_EQ(told().size(), engine::WaitEvents::kBurst);
  EXPECT_THAT(told(), testing::Not(testing::Contains("newcomer0")));
}

}  // namespace
}  // namespace alicorn::test
