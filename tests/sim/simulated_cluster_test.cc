#include "sim/simulated_cluster.h"

#include <gmock/gmock.h>

#include <chrono>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "base/overloaded.h"

namespace alicorn::sim {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::IsEmpty;

class OneJob : public testing::Test {
 protected:
  static Job driver_and_two_workers() {
    return {.id = "j", .namespace_name = "etl", .driver = PodTemplate{}, .workers = 2, .worker_runs_for = seconds(10)};
  }

  static Instant at(int second) { return Instant(seconds(second)); }

  std::vector<std::string> bind(const std::string& pod, int second) {
    cluster_.carry_out({Bind{.pod = pods_.at(pod), .node = "n1"}}, at(second));
    return news();
  }

  std::vector<std::string> news_at(int second) {
    cluster_.end_pods_due(at(second));
    return news();
  }

  std::vector<std::string> news() {
    std::vector<std::string> lines;
    const Overloaded describe = {
        [&](const PodSeen& seen) {
          pods_[seen.spec->name] = seen.spec;
          names_[seen.spec->uid] = seen.spec->name;
          lines.push_back(seen.spec->name + (seen.spec->node_name.empty() ? " waits" : " runs"));
        },
        [&](const PodGone& gone) { lines.push_back(names_.at(gone.uid) + " gone"); },
        [&](const MemberSucceeded& member) { lines.push_back(names_.at(member.uid) + " succeeded"); },
        [&](const PodGroupSeen& group) { lines.push_back("minimum " + std::to_string(group.spec->minimum)); },
        [&](const PodGroupGone& /*group*/) { lines.emplace_back("group gone"); },
        [&](const WriteEnded& write) { lines.emplace_back(write.outcome == WriteOutcome::Landed ? "landed" : "lost"); },
        [](const auto& /*other*/) {}};
    for (const Fact& fact : cluster_.take_facts()) std::visit(describe, fact);
    return lines;
  }

  SimulatedCluster cluster_{{{.name = "n1"}}};
  std::map<std::string, PodSpecPtr> pods_;
  std::map<std::string, std::string> names_;
};

class SparkJob : public OneJob {
 protected:
  void SetUp() override {
    cluster_.submit(driver_and_two_workers(), at(0));
    ASSERT_THAT(news(), ElementsAre("j-driver waits"));
  }
};

TEST_F(SparkJob, TheDriverStartsItsWorkersAndEndsWithTheLast) {
  EXPECT_THAT(bind("j-driver", 1), ElementsAre("j-driver runs", "j-worker-1 waits", "j-worker-2 waits", "landed"));
  EXPECT_THAT(bind("j-worker-1", 2), ElementsAre("j-worker-1 runs", "landed"));
  EXPECT_THAT(news_at(11), IsEmpty());
  EXPECT_THAT(news_at(12), ElementsAre("j-worker-1 gone"));
  bind("j-worker-2", 20);
  EXPECT_EQ(cluster_.next_pod_end(), at(30));
  EXPECT_EQ(cluster_.jobs_in("etl"), 1);
  EXPECT_THAT(news_at(30), ElementsAre("j-worker-2 gone", "j-driver gone"));
  EXPECT_EQ(cluster_.jobs_in("etl"), 0);
  EXPECT_EQ(cluster_.next_pod_end(), kNever);
}

TEST_F(SparkJob, WritesThatComeTooLateChangeNothing) {
  const PodSpecPtr unbound = pods_.at("j-driver");
  bind("j-driver", 1);
  cluster_.carry_out({Bind{.pod = unbound, .node = "n2"}, SetWaitingCondition{.pod = unbound}, FailPod{.pod = unbound}},
                     at(2));
  EXPECT_THAT(news(), ElementsAre("lost", "lost", "lost"));
}

TEST_F(SparkJob, APreemptedWorkerIsReplaced) {
  bind("j-driver", 1);
  bind("j-worker-1", 1);
  const PodSpecPtr victim = pods_.at("j-worker-1");
  cluster_.carry_out({MarkVictim{.pod = victim}, DeletePod{.pod = victim}}, at(2));
  EXPECT_THAT(news(), ElementsAre("j-worker-1 runs", "landed", "j-worker-1 gone", "j-worker-3 waits", "landed"));
  cluster_.carry_out({MarkVictim{.pod = victim}, DeletePod{.pod = victim}}, at(3));
  EXPECT_THAT(news(), ElementsAre("lost", "lost"));
  bind("j-worker-2", 4);
  bind("j-worker-3", 5);
  EXPECT_THAT(news_at(15), ElementsAre("j-worker-2 gone", "j-worker-3 gone", "j-driver gone"));
}

TEST_F(SparkJob, APreemptedDriverEndsTheJob) {
  bind("j-driver", 1);
  cluster_.carry_out({DeletePod{.pod = pods_.at("j-driver")}}, at(2));
  EXPECT_THAT(news(), ElementsAre("j-driver gone", "j-worker-1 gone", "j-worker-2 gone", "landed"));
  EXPECT_EQ(cluster_.jobs_in("etl"), 0);
}

TEST_F(SparkJob, AFailedPodEndsTheJob) {
  bind("j-driver", 1);
  bind("j-worker-1", 1);
  cluster_.carry_out({FailPod{.pod = pods_.at("j-worker-2")}}, at(2));
  EXPECT_THAT(news(), ElementsAre("j-worker-1 gone", "j-worker-2 gone", "j-driver gone", "landed"));
  EXPECT_THAT(news_at(100), IsEmpty());
}

class ElasticPodGroup : public OneJob {
 protected:
  void SetUp() override {
    Job job = driver_and_two_workers();
    job.pod_group = {.min_workers = 1};
    cluster_.submit(job, at(0));
    ASSERT_THAT(news(), ElementsAre("minimum 2", "j-driver waits", "j-worker-1 waits", "j-worker-2 waits"));
    bind("j-driver", 0);
    bind("j-worker-1", 0);
    bind("j-worker-2", 5);
  }
};

TEST_F(ElasticPodGroup, MembersSucceedAndAreDeletedWithTheJob) {
  EXPECT_TRUE(pods_.at("j-driver")->membership->pod_group->leads);
  EXPECT_FALSE(pods_.at("j-worker-1")->membership->pod_group->leads);
  EXPECT_THAT(news_at(10), ElementsAre("j-worker-1 succeeded"));
  EXPECT_THAT(news_at(15), ElementsAre("j-worker-2 succeeded", "j-driver succeeded", "j-worker-1 gone",
                                       "j-worker-2 gone", "j-driver gone", "group gone"));
}

TEST_F(ElasticPodGroup, AReplacementHasTheRankOfTheSurplusMemberThatWent) {
  cluster_.carry_out({DeletePod{.pod = pods_.at("j-worker-2")}}, at(6));
  EXPECT_THAT(news(), ElementsAre("j-worker-2 gone", "landed", "j-worker-3 waits"));
  EXPECT_EQ(pods_.at("j-worker-1")->rank.index, 0);
  EXPECT_EQ(pods_.at("j-worker-3")->rank.index, 1);
}

}  // namespace
}  // namespace alicorn::sim
