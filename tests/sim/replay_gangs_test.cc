#include <fmt/core.h>
#include <gmock/gmock.h>

#include <chrono>
#include <string>
#include <string_view>
#include <tuple>

#include "sim/audited_replay.h"

namespace alicorn::sim {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;
using testing::HasSubstr;

// On two blocks of two racks of two nodes of one core. The queue `owner` may preempt in `guest`, after 30 s.
ReplayOutcome replay_in_racks(std::string_view jobs) {
  return audited_replay(fmt::format(R"(version: 2
levels: [block, rack]
nodes: [{{name: n, count: 8, resources: {{cpu: 1}}, nodesPer: {{block: 4, rack: 2}}}}]
jobs:{})",
                                    jobs),
                        R"(partitions:
  - name: default
    queues:
      - {name: root, submitacl: '*', queues: [{name: guest}, {name: owner, resources: {guaranteed: {vcore: 8}}}]})");
}

// A job of the owner preempts `pods` when the gang has run for 20 hours, and runs for 10 minutes.
ReplayOutcome replay_with_victim(std::string_view gang, int workers, int pods = 1) {
  return replay_in_racks(fmt::format(R"(
  - {{name: llm, queue: guest, {}, workers: {{count: {}, duration: 24h, resources: {{cpu: 1}}}}}}
  - {{name: small, start: 19h59m30s, queue: owner, workers: {{count: {}, duration: 10m, resources: {{cpu: 1}}}}}})",
                                     gang, workers, pods));
}

double hours_lost(const ReplayOutcome& outcome) {
  const double* lost = find_value(queue_in(outcome, "root.guest").work_lost, kPods);
  return lost == nullptr ? 0 : *lost / 3600;
}

TEST(ReplayGangs, AGangThatLosesAMemberLosesAllItsWorkAndStartsOver) {
  for (const auto& [gang, workers] :
       {std::tuple("gang: hard", 8), std::tuple("gang: soft", 8), std::tuple("gang: pod-group", 8),
        std::tuple("gang: hard, driver: {resources: {cpu: 1}}", 7),
        std::tuple("gang: pod-group, driver: {resources: {cpu: 1}}", 7)}) {
    SCOPED_TRACE(gang);
    const ReplayOutcome outcome = replay_with_victim(gang, workers);
    const QueueOutcome& guest = queue_in(outcome, "root.guest");
    EXPECT_EQ(hours_lost(outcome), 8 * 20);
    EXPECT_EQ(std::tie(guest.gangs, guest.gangs_started, guest.gangs_timed_out, guest.gang_restarts),
              std::tuple(1, 1, 0, 1));
    EXPECT_EQ(std::tie(guest.jobs, guest.pods_started, guest.pods_never_started), std::tuple(1, 16, 0));
    EXPECT_EQ(fates_in(outcome), std::tuple(2, 0, 0, 0));
    EXPECT_EQ(outcome.makespan, hours(20) + minutes(10) + hours(24));
  }
}

TEST(ReplayGangs, OnlyTheSchedulersVictimsCountAsPreempted) {
  EXPECT_EQ(queue_in(replay_with_victim("gang: hard", 8), "root").preempted_pods, 1);
  EXPECT_EQ(queue_in(replay_with_victim("gang: pod-group", 8), "root").preempted_pods, 8);
}

TEST(ReplayGangs, ASurplusMemberLosesOnlyItsOwnWork) {
  const ReplayOutcome outcome = replay_with_victim("gang: pod-group, minWorkers: 6", 8, 2);
  EXPECT_EQ(hours_lost(outcome), 2 * 20);
  EXPECT_EQ(queue_in(outcome, "root.guest").gang_restarts, 0);
  EXPECT_EQ(queue_in(outcome, "root.guest").pods_started, 10);
  EXPECT_EQ(fates_in(outcome), std::tuple(2, 0, 0, 0));
  EXPECT_EQ(hours_lost(replay_with_victim("gang: pod-group, minWorkers: 6", 8, 3)), 8 * 20);
}

TEST(ReplayGangs, ABrokenGangAlsoLosesTheWorkOfMembersThatHadFinished) {
  // Seven workers run for an hour beside the driver, and then the eighth. All eight nodes are then taken.
  const ReplayOutcome outcome = replay_in_racks(R"(
  - {name: llm, queue: guest, gang: pod-group, minWorkers: 7, driver: {resources: {cpu: 1}},
     workers: {count: 8, duration: 1h, resources: {cpu: 1}}}
  - {name: all, start: 1h29m30s, queue: owner, gang: pod-group, workers: {count: 8, duration: 1m, resources: {cpu: 1}}})");
  EXPECT_EQ(hours_lost(outcome), 7 + 1.5 + 0.5);
  EXPECT_EQ(fates_in(outcome), std::tuple(2, 0, 0, 0));
}

TEST(ReplayGangs, ASoftGangThatTimedOutIsNoGangToBreak) {
  const ReplayOutcome outcome = replay_in_racks(R"(
  - {name: wide, queue: guest, gang: soft, gangTimeout: 1m, workers: {count: 8, duration: 2h, resources: {cpu: 1}}, start: 1m}
  - {name: early, queue: owner, workers: {duration: 9h, resources: {cpu: 1}}}
  - {name: small, start: 1h1m30s, queue: owner, workers: {duration: 10m, resources: {cpu: 1}}})");
  const QueueOutcome& guest = queue_in(outcome, "root.guest");
  EXPECT_EQ(std::tie(guest.gangs_timed_out, guest.gang_restarts, guest.preempted_pods), std::tuple(1, 0, 1));
  EXPECT_EQ(hours_lost(outcome), 1);
}

TEST(ReplayGangs, APodGroupStartsWithItsMinimumAndItsLastWorkersMayBeFewer) {
  const ReplayOutcome outcome = replay_in_racks(R"(
  - {name: j, queue: guest, gang: pod-group, minWorkers: 6, workers: {count: 9, duration: 1h, resources: {cpu: 1}}})");
  EXPECT_EQ(queue_in(outcome, "root.guest").gang_start.value().max, Duration::zero());
  EXPECT_EQ(outcome.resources.back().held, 0);
  EXPECT_EQ(fates_in(outcome), std::tuple(1, 0, 0, 0));
  EXPECT_EQ(std::chrono::floor<minutes>(outcome.makespan), hours(2));
}

// For the first hour, only the second rack and one node of each of the last two are free.
Duration start_of_gang(std::string_view gang, std::string_view topology, int workers) {
  const ReplayOutcome outcome = replay_in_racks(fmt::format(R"(
  - {{name: a, queue: owner, workers: {{count: 2, duration: 1h, resources: {{cpu: 1}}, nodeSelector: {{rack: rack-1}}}}}}
  - {{name: b, queue: owner, workers: {{duration: 1h, resources: {{cpu: 1}}, nodeSelector: {{rack: rack-3}}}}}}
  - {{name: c, queue: owner, workers: {{duration: 1h, resources: {{cpu: 1}}, nodeSelector: {{rack: rack-4}}}}}}
  - {{name: j, start: 50m, queue: guest, gang: {}, topology: {{{}}},
     workers: {{count: {}, duration: 1m, resources: {{cpu: 1}}}}}})",
                                                            gang, topology, workers));
  return queue_in(outcome, "root.guest").gang_start.value().max;
}

TEST(ReplayGangs, EitherKindWaitsForWhatItRequiresAndNotForWhatItPrefers) {
  for (const char* gang : {"pod-group", "hard"}) {
    SCOPED_TRACE(gang);
    EXPECT_EQ(start_of_gang(gang, "required: rack", 2), seconds(0));
    EXPECT_EQ(start_of_gang(gang, "required: block", 3), minutes(10));
    EXPECT_EQ(start_of_gang(gang, "preferred: block", 4), seconds(0));
    EXPECT_EQ(start_of_gang(gang, "slices: {rack: 2}", 4), minutes(10));
  }
}

TEST(ReplayGangs, AGroupThatFitsNoDomainIsStuckAndTheClosestIsNamedByAllLevels) {
  const ReplayOutcome outcome = replay_in_racks(R"(
  - {name: j, queue: guest, gang: pod-group, topology: {required: rack},
     workers: {count: 3, duration: 1m, resources: {cpu: 1}}})");
  ASSERT_EQ(outcome.stuck.size(), 1);
  EXPECT_THAT(outcome.stuck[0].cause, HasSubstr("the closest, block-1/rack-1, has room for 2 of the 3 members"));
}

}  // namespace
}  // namespace alicorn::sim
