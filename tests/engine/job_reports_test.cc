#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "engine/engine.h"

namespace alicorn::engine {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

class JobReports : public testing::Test {
 protected:
  void SetUp() override {
    constexpr const char* kQueues =
        "partitions: [{name: default, queues: [{name: root, submitacl: '*', queues: [{name: ml}, "
        "{name: small, resources: {max: {vcore: 1}}}]}]}]";
    std::vector<Fact> start = {
        TimeIs{now_},
        ConfigurationChanged{
            load_configuration({}, {.data = {{"queues.yaml", kQueues}}}, nullptr).value().configuration},
        NodeSeen{std::make_shared<const NodeSpec>(NodeSpec{.name = "n1", .capacity = {{"pods", 1000}}})}};
    for (const char* name : {"team", "other"})
      start.emplace_back(NamespaceSeen{std::make_shared<const NamespaceSpec>(NamespaceSpec{.name = name})});
    for (const Source source : kSources) start.emplace_back(Synced{source});
    engine_.step(start);
  }

  void tell(Fact fact) {
    engine_.step(std::vector<Fact>{std::move(fact)});
    ASSERT_THAT(engine_.audit(), IsEmpty());
  }
  void see(const PodSpec& pod) { tell(PodSeen{std::make_shared<const PodSpec>(pod)}); }
  void end(const std::string& name, Outcome outcome) { tell(PodGone{name, {.outcome = outcome}}); }
  void sleep(Duration duration) { tell(TimeIs{now_ += duration}); }

  // No node has what it asks for.
  PodSpec waiting(const std::string& name) const {
    return {.uid = name,
            .namespace_name = "team",
            .name = name,
            .created = now_,
            .membership = Membership{.application_id = "job", .queue = "root.ml"},
            .requests = {{"pods", 1}, {"vcore", 1000}}};
  }
  PodSpec running(const std::string& name, const StringMap& labels = {}) const {
    PodSpec pod = waiting(name);
    pod.node_name = "n1";
    pod.labels = labels;
    return pod;
  }
  PodSpec gated(const std::string& name) const {
    PodSpec pod = waiting(name);
    pod.gates = std::vector<std::string>{"example.com/quota"};
    return pod;
  }
  PodSpec of_job(const std::string& name, const std::string& index) const {
    PodSpec pod = running(name, {{"batch.kubernetes.io/job-completion-index", index}});
    pod.membership.edit().job = "train";
    return pod;
  }

  ClusterView view() const { return engine_.view(ViewScope::Full); }
  QueueRow queue(const std::string& path) const {
    const ClusterView totals = engine_.view(ViewScope::Totals);
    return *std::ranges::find(totals.queues, path, &QueueRow::path);
  }
  ApplicationRow finished() {
    sleep(1min);
    return *view().finished.at(view().finished.size() - 1);
  }
  std::string ending() { return describe(finished().ending.value()); }

  Instant now_{1h};
  Engine engine_;
};

TEST_F(JobReports, AJobEndsAsItsPodDidAndYuniKornsStateStays) {
  see(running("a"));
  EXPECT_FALSE(view().applications.at(0).ending);
  end("a", Outcome::OomKilled);
  EXPECT_EQ(view().applications.at(0).ending.value().outcome, Outcome::OomKilled) << "while it is Completing";
  const ApplicationRow row = finished();
  EXPECT_EQ(row.state, ApplicationState::Completed);
  EXPECT_EQ(describe(row.ending.value()), "pod a ran out of memory");
}

TEST_F(JobReports, ADeletionSaysWhetherThePodRan) {
  see(waiting("a"));
  end("a", Outcome::Deleted);
  EXPECT_EQ(ending(), "pod a was deleted while it waited");
  see(running("b"));
  see(running("c"));
  end("b", Outcome::Succeeded);
  end("c", Outcome::Deleted);
  EXPECT_EQ(ending(), "pod c was deleted while it ran");
}

TEST_F(JobReports, AJobThatPassesItsDeadlineHasFailed) {
  const auto ending_after = [&](const std::string& name, Duration run) {
    tell(JobSeen{std::make_shared<const JobSpec>(
        JobSpec{.namespace_name = "team", .name = "train", .run_limit = 1h, .deadline = now_ + 1h})});
    PodSpec pod = of_job(name, "0");
    see(pod);
    sleep(run);
    pod.deleting = true;
    see(pod);
    end(name, Outcome::Deleted);
    return ending();
  };
  EXPECT_EQ(ending_after("early", 59min), "pod early was deleted while it ran");
  EXPECT_EQ(ending_after("late", 1h), "pod late failed: its Job passed its activeDeadlineSeconds");
}

TEST_F(JobReports, ARetryThatSucceedsMakesUpForAFailure) {
  for (const char* name : {"a", "b"}) {
    see(of_job(name, "0"));
    end(name, Outcome::Failed);
  }
  see(of_job("c", "0"));
  end("c", Outcome::Succeeded);
  const ApplicationRow row = finished();
  EXPECT_EQ(row.ending.value().outcome, Outcome::Succeeded);
  EXPECT_THAT(row.ended_pods.counts, ElementsAre(Pair(Outcome::Succeeded, 1), Pair(Outcome::Failed, 2)));
}

TEST_F(JobReports, TheSuccessOfAnotherPodDoesNot) {
  see(of_job("a", "0"));
  see(of_job("b", "1"));
  end("a", Outcome::Failed);
  see(of_job("c", "2"));
  end("b", Outcome::Succeeded);
  end("c", Outcome::Succeeded);
  EXPECT_EQ(ending(), "pod a failed");
}

TEST_F(JobReports, AReplacementMayComeWhileTheOldPodTerminates) {
  PodSpec old = of_job("a", "0");
  see(old);
  old.deleting = true;
  old.deleted_at = now_;
  see(old);
  see(of_job("b", "0"));
  end("a", Outcome::Preempted);
  end("b", Outcome::Succeeded);
  const ApplicationRow row = finished();
  EXPECT_EQ(row.ending.value().outcome, Outcome::Succeeded);
  EXPECT_EQ(row.ended_pods.preemptions, 1U);
}

TEST_F(JobReports, TheFirstFailureCountsBeforeLaterOnesAndBeforeDeletions) {
  for (const char* index : {"0", "1", "2"}) see(of_job(index, index));
  end("0", Outcome::Deleted);
  end("1", Outcome::OomKilled);
  end("2", Outcome::Failed);
  EXPECT_EQ(ending(), "pod 1 ran out of memory");
}

TEST_F(JobReports, ASparkJobEndsAsItsDriverDid) {
  for (const Outcome outcome : {Outcome::Succeeded, Outcome::Failed, Outcome::Deleted}) {
    see(running("driver", {{"spark-role", "driver"}}));
    for (const char* name : {"a", "b", "c"}) see(running(name, {{"spark-role", "executor"}}));
    end("a", Outcome::OomKilled);
    end("b", Outcome::Succeeded);
    end("driver", outcome);
    end("c", Outcome::Deleted);
    EXPECT_EQ(finished().ending.value().outcome, outcome);
  }
}

TEST_F(JobReports, WorkersMayBeDeletedOnceTheirLauncherHasSucceeded) {
  see(running("launcher", {{"training.kubeflow.org/job-role", "launcher"}}));
  see(running("worker"));
  end("launcher", Outcome::Succeeded);
  end("worker", Outcome::Deleted);
  EXPECT_EQ(ending(), "it succeeded");
}

TEST_F(JobReports, APodThatGoesWithItsNodeOrUnseenHasNotSucceeded) {
  see(running("a"));
  tell(ListStarted{Source::Pods});
  tell(Synced{Source::Pods});
  EXPECT_EQ(finished().ending.value().outcome, Outcome::Unknown);
  see(running("b"));
  tell(NodeGone{"n1"});
  EXPECT_EQ(ending(), "pod b was evicted: its node n1 was removed");
}

TEST_F(JobReports, TheRecordIsBoundedAndStillRight) {
  constexpr std::size_t kPods = 2 * limits::kPreemptionsKept;
  for (const Outcome outcome : {Outcome::Preempted, Outcome::Succeeded}) {
    const auto name = [&](std::size_t i) { return std::string(name_of(outcome)) + std::to_string(i); };
    for (std::size_t i = 0; i < kPods; ++i) see(of_job(name(i), std::to_string(i)));
    for (std::size_t i = 0; i < kPods; ++i) end(name(i), outcome);
  }
  const ApplicationRow row = finished();
  EXPECT_EQ(row.ending.value().outcome, Outcome::Succeeded);
  EXPECT_EQ(row.ended_pods.preemptions, kPods);
  EXPECT_EQ(row.ended_pods.preempted.size(), limits::kPreemptionsKept);
  EXPECT_EQ(row.ended_pods.latest.size(), limits::kEndedPodsKept);
}

TEST_F(JobReports, GatedPodsWaitInTheirLikelyQueueAndAskForNothing) {
  see(gated("a"));
  see(gated("b"));
  const ApplicationRow row = view().unadmitted.at(0);
  EXPECT_EQ(row.queue, "root.ml");
  EXPECT_EQ(row.waiting_pods, 2U);
  EXPECT_EQ(row.unadmitted.at(1).why, "waiting for scheduling gates: example.com/quota");
  EXPECT_THAT(view().applications, IsEmpty());
  EXPECT_THAT(queue("root.ml").waiting_by_cause, ElementsAre(Pair(Cause::Gates, 2)));
  EXPECT_EQ(queue("root").waiting_pods, 2U);
  EXPECT_THAT(queue("root").demand, IsEmpty());
  EXPECT_THAT(queue("root").pending, IsEmpty());

  see(waiting("a"));
  EXPECT_THAT(view().unadmitted, IsEmpty());
  EXPECT_THAT(view().applications.at(0).waiting_by_cause, ElementsAre(Pair(Cause::Gates, 1), Pair(Cause::Nodes, 1)));
  EXPECT_EQ(queue("root").demand, (ResourceMap{{"pods", 1}, {"vcore", 1000}}));
}

TEST_F(JobReports, TheAgeOfWaitingPodsCountsThoseThatAwaitTheirGroupButNotGatedOnes) {
  see(gated("a"));
  EXPECT_FALSE(queue("root.ml").oldest_waiting);
  sleep(1min);
  PodSpec member = waiting("member");
  member.membership.edit().application_id = "ring";
  member.membership.edit().pod_group = PodGroupLink();
  see(member);
  EXPECT_EQ(queue("root.ml").oldest_waiting, member.created);
}

TEST_F(JobReports, PodsAreCountedUnderTheCauseThatExplainGives) {
  tell(NodeSeen{std::make_shared<const NodeSpec>(NodeSpec{.name = "n1", .capacity = {{"pods", 9}, {"vcore", 9000}}})});
  PodSpec picky = waiting("picky");
  picky.membership.edit().queue = "root.small";
  picky.node_filter.edit().selector = {{"disk", "none"}};
  see(picky);
  EXPECT_THAT(queue("root.small").waiting_by_cause, ElementsAre(Pair(Cause::Nodes, 1)));
  see(running("filler"));
  EXPECT_EQ(engine_.explain_pod("team", "picky").value().cause, Cause::QueueQuota);
  EXPECT_THAT(queue("root.small").waiting_by_cause, ElementsAre(Pair(Cause::QueueQuota, 1)));
}

TEST_F(JobReports, TwoNamespacesGatedPodsAreTwoApplications) {
  see(gated("a"));
  sleep(1s);
  PodSpec other = gated("b");
  other.namespace_name = "other";
  see(other);
  EXPECT_THAT(view().unadmitted, ElementsAre(testing::Field(&ApplicationRow::id, "job"),
                                             testing::Field(&ApplicationRow::id, "job@other")));
}

TEST_F(JobReports, EveryOtherPodOutsideAnApplicationWaitsToo) {
  PodSpec early = waiting("early");
  early.namespace_name = "unseen";
  see(early);
  PodSpec member = waiting("member");
  member.membership.edit().application_id = "ring";
  member.membership.edit().pod_group = PodGroupLink();
  see(member);
  PodSpec rejected = waiting("rejected");
  rejected.owner = OwnerKind::Controller;
  rejected.membership.edit() = {.application_id = "lost", .queue = "root"};
  see(rejected);
  EXPECT_EQ(queue("root").waiting_pods, 3U);
  EXPECT_THAT(queue("root").waiting_by_cause, ElementsAre(Pair(Cause::Admission, 1), Pair(Cause::Rejected, 1)));
  EXPECT_THAT(queue("root.ml").waiting_by_cause, ElementsAre(Pair(Cause::PodGroup, 1)));
}

}  // namespace
}  // namespace alicorn::engine
