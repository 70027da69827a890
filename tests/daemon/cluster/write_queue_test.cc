#include "daemon/cluster/write_queue.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "base/limits.h"
#include "daemon/cluster/log_limiter.h"
#include "daemon/cluster/write_outcome.h"

namespace alicorn::cluster {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;
using testing::VariantWith;

constexpr kube::Moment kStart(1h);

PostEvent event_about(std::string pod, EventType type = EventType::Normal) {
  return {.regarding = {.kind = "Pod", .namespace_name = "team", .name = std::move(pod)}, .type = type};
}

PodSpecPtr pod_in(std::string namespace_name = "team") {
  return std::make_shared<const PodSpec>(PodSpec{.namespace_name = std::move(namespace_name)});
}

class WriteQueueTest : public testing::Test {
 protected:
  void push_binds(int count, const std::string& namespace_name = "team") {
    for (int n = 0; n < count; ++n) queue.push(Bind{.pod = pod_in(namespace_name)});
  }
  // The namespace has had an answer, so it is past its first burst.
  void push_binds_after_an_answer(int count, const std::string& namespace_name = "team") {
    push_binds(count + 1, namespace_name);
    answer({queue.pop(now).value()}, {.status = 201});
  }
  std::vector<Write> pop_all() {
    std::vector<Write> writes;
    while (auto write = queue.pop(now)) writes.push_back(std::move(*write));
    return writes;
  }
  void answer(const std::vector<Write>& writes, const kube::Response& response) {
    for (const Write& write : writes) queue.ended(write, response, now, 0);
  }

  WriteQueue queue{Settings{}};
  kube::Moment now = kStart;
};

TEST_F(WriteQueueTest, BindsGoFirstThenStatusesAndEventsOnceTheBindsAreAnswered) {
  queue.push(event_about("a"));
  queue.push(SetWaitingCondition{.pod = pod_in()});
  queue.push(FailPod{.pod = pod_in()});
  queue.push(Bind{.pod = pod_in()});
  const std::vector<Write> first = pop_all();
  ASSERT_THAT(first, ElementsAre(VariantWith<Bind>(testing::_), VariantWith<SetWaitingCondition>(testing::_),
                                 VariantWith<FailPod>(testing::_)));
  EXPECT_EQ(queue.next_start(), now + 1s);
  answer({first.front()}, {.status = 201});
  EXPECT_THAT(pop_all(), ElementsAre(VariantWith<MergedEvent>(testing::_)));
}

TEST_F(WriteQueueTest, WritesForGangsAndPreemptionShareTheLineOfBinds) {
  queue.push(FailPod{.pod = pod_in()});
  queue.push(CreatePlaceholder{.owner = pod_in()});
  queue.push(Bind{.pod = pod_in()});
  queue.push(MarkVictim{.pod = pod_in()});
  queue.push(DeletePod{.pod = pod_in()});
  EXPECT_THAT(pop_all(), ElementsAre(VariantWith<CreatePlaceholder>(testing::_), VariantWith<Bind>(testing::_),
                                     VariantWith<MarkVictim>(testing::_), VariantWith<DeletePod>(testing::_),
                                     VariantWith<FailPod>(testing::_)));
}

TEST_F(WriteQueueTest, EventsWithDifferentActionsStayApart) {
  queue.push(PostEvent{.action = "a"});
  queue.push(PostEvent{.action = "b"});
  EXPECT_THAT(pop_all(), SizeIs(2));
}

TEST_F(WriteQueueTest, OnlySoManyAreInFlight) {
  for (int n = 0; n < 30; ++n) queue.push(event_about(std::to_string(n)));
  EXPECT_THAT(pop_all(), SizeIs(20));
  push_binds_after_an_answer(100);
  const std::vector<Write> binds = pop_all();
  EXPECT_THAT(binds, SizeIs(64));
  answer({binds.front()}, {.status = 201});
  EXPECT_THAT(pop_all(), SizeIs(1));
}

TEST_F(WriteQueueTest, ANamespaceFillsHalfOfTheWindowUntilItHasHadAnAnswer) {
  push_binds(100);
  const std::vector<Write> first = pop_all();
  EXPECT_THAT(first, SizeIs(32));
  push_binds(1, "other");
  answer(pop_all(), {.status = 201});
  EXPECT_THAT(pop_all(), IsEmpty());

  answer({first.front()}, {.status = 201});
  EXPECT_THAT(pop_all(), SizeIs(33));
}

TEST_F(WriteQueueTest, ANamespaceWhoseWritesHangLeavesAnotherItsShareAndGetsNoMoreThanItsOwn) {
  push_binds_after_an_answer(1000, "hanging");
  const std::vector<Write> hanging = pop_all();
  ASSERT_THAT(hanging, SizeIs(64));

  push_binds(1000, "healthy");
  const auto count_healthy = [](const std::vector<Write>& writes) {
    return std::ranges::count(writes, "healthy", [](const Write& w) { return std::get<Bind>(w).pod->namespace_name; });
  };
  std::vector<Write> writes = pop_all();
  EXPECT_THAT(writes, SizeIs(32));
  EXPECT_EQ(count_healthy(writes), 32);

  answer(writes, {.status = 201});
  answer(hanging, {.status = 504});
  writes = pop_all();
  EXPECT_THAT(writes, SizeIs(64));
  EXPECT_EQ(count_healthy(writes), 32);
}

TEST_F(WriteQueueTest, AllNamespacesTogetherHaveABoundToo) {
  std::size_t in_flight = 0;
  for (int n = 0; n < 500; ++n) {
    push_binds(100, std::to_string(n));
    in_flight += pop_all().size();
  }
  EXPECT_EQ(in_flight, limits::kWindowsInAll * limits::kWritesInFlight);
}

TEST_F(WriteQueueTest, EventsWaitOnlyASecondForBindsThatHang) {
  push_binds_after_an_answer(100);
  queue.push(event_about("a"));
  queue.push(event_about("b"));
  EXPECT_THAT(pop_all(), SizeIs(64));

  now += 1s;
  const std::vector<Write> first = pop_all();
  ASSERT_THAT(first, ElementsAre(VariantWith<MergedEvent>(testing::_)));
  answer(first, {.status = 201});
  EXPECT_THAT(pop_all(), ElementsAre(VariantWith<MergedEvent>(testing::_)));
}

TEST_F(WriteQueueTest, AWebhookThatDeniesWithTooManyRequestsPausesNobody) {
  const kube::Response denial = {.status = 429, .body = R"({"message":"admission webhook \"w\" denied the request"})"};
  EXPECT_EQ(outcome_of(denial), WriteOutcome::Refused);
  push_binds(128);
  answer(pop_all(), denial);
  EXPECT_THAT(pop_all(), SizeIs(64));
}

TEST_F(WriteQueueTest, TooManyRequestsPausesAndHalvesTheWindowOnceThenItRecovers) {
  push_binds_after_an_answer(256);
  answer(pop_all(), {.status = 429, .retry_after = 3s});
  EXPECT_EQ(queue.next_start(), now + 3s);
  EXPECT_THAT(pop_all(), IsEmpty());
  now += 3s;
  std::vector<Write> writes = pop_all();
  EXPECT_THAT(writes, SizeIs(32));
  answer(writes, {.status = 201});
  writes = pop_all();
  EXPECT_THAT(writes, SizeIs(32));
  now += 1h;
  answer(writes, {.status = 201});
  EXPECT_THAT(pop_all(), SizeIs(64));
}

TEST_F(WriteQueueTest, ADeadServerIsTriedWithOneWriteAtATime) {
  push_binds(256);
  for (int round = 0; round < 10; ++round) {
    answer(pop_all(), {.failure = kube::Failure::Unreachable, .sent = false});
    ASSERT_THAT(queue.next_start(), testing::Optional(testing::AllOf(testing::Gt(now), testing::Le(now + 8s))));
    now = *queue.next_start();
  }
  EXPECT_THAT(pop_all(), SizeIs(1));
}

TEST_F(WriteQueueTest, NeitherAFailingWebhookNorRefusedEventsSlowTheBinds) {
  queue.push(event_about("a"));
  answer(pop_all(), {.status = 429});
  push_binds(128);
  answer(pop_all(), {.status = 500});
  EXPECT_THAT(pop_all(), SizeIs(64));
}

TEST_F(WriteQueueTest, ARateLimitAllowsItsBurstAndThenItsRate) {
  queue = WriteQueue({.qps = 10, .burst = 3});
  push_binds(50);
  EXPECT_THAT(pop_all(), SizeIs(3));
  EXPECT_EQ(queue.next_start(), now + 100ms);
  now += 200ms;
  EXPECT_THAT(pop_all(), SizeIs(2));
  now += 1h;
  EXPECT_THAT(pop_all(), SizeIs(3));
}

TEST_F(WriteQueueTest, EventsThatAreHeldGoOnceTheyAreLetGo) {
  queue.hold_events(true);
  queue.push(event_about("a"));
  queue.push(FailPod{.pod = pod_in()});
  EXPECT_THAT(pop_all(), ElementsAre(VariantWith<FailPod>(testing::_)));
  queue.hold_events(false);
  EXPECT_THAT(pop_all(), ElementsAre(VariantWith<MergedEvent>(testing::_)));
}

TEST(EventQueue, AMilestoneStandsInLineWithNormalEventsAndIsWordedWhenItGoes) {
  EventQueue events;
  events.push(Milestone{.pod_name = "team/dropped"});
  events.push(Milestone{.kind = Milestone::Kind::Assigned, .pod_uid = "u-1", .pod_name = "team/p", .node = "n1"});
  for (std::size_t i = 1; i < limits::kEventsWaiting; ++i) events.push(event_about(std::to_string(i)));
  const PostEvent first = events.pop().event;
  EXPECT_EQ(first.regarding, (ObjectReference{.kind = "Pod", .namespace_name = "team", .name = "p", .uid = "u-1"}));
  EXPECT_EQ(first.reason, "Scheduled");
  EXPECT_EQ(first.note, "Successfully assigned team/p to node n1");
  EXPECT_EQ(events.pop().event.regarding.name, "1");
}

TEST(EventQueue, LikeEventsMergeAndWarningsGoFirst) {
  EventQueue events;
  PostEvent later = event_about("a");
  later.at += 1s;
  for (const PostEvent& event : {event_about("a"), event_about("b"), later, event_about("c", EventType::Warning)}) {
    events.push(event);
  }
  std::vector<std::string> sent;
  while (events.can_pop(limits::kEventsWaiting)) {
    const MergedEvent merged = events.pop();
    sent.push_back(merged.event.regarding.name + std::to_string(merged.count));
  }
  EXPECT_THAT(sent, ElementsAre("c1", "a2", "b1"));
}

TEST(EventQueue, WhenFullItDropsNormalEventsAndThenTheOldestWarning) {
  EventQueue events;
  events.push(event_about("early"));
  for (std::size_t n = 0; n <= limits::kEventsWaiting; ++n) {
    events.push(event_about(std::to_string(n), EventType::Warning));
  }
  events.push(event_about("late"));
  for (std::size_t n = 1; n <= limits::kEventsWaiting; ++n) {
    ASSERT_EQ(events.pop().event.regarding.name, std::to_string(n));
  }
  EXPECT_FALSE(events.can_pop(2 * limits::kEventsWaiting));
}

TEST(EventQueue, AFloodFromOneNamespaceNeitherDropsNorDelaysAnothersEvents) {
  EventQueue events;
  const auto flood = [&](std::size_t from) {
    for (std::size_t n = from; n < from + 2 * limits::kEventsWaiting; ++n) {
      events.push(event_about(std::to_string(n), EventType::Warning));
    }
  };
  flood(0);
  events.push(Milestone{.pod_name = "quiet/p"});
  flood(2 * limits::kEventsWaiting);
  events.pop();
  EXPECT_EQ(events.pop().event.regarding.namespace_name, "quiet");
}

TEST(WriteOutcome, OnlyWhatCannotHaveLandedCountsAsNotCarriedOut) {
  using enum WriteOutcome;
  const std::vector<std::pair<int, WriteOutcome>> statuses = {
      {200, Landed},  {201, Landed},   {404, Overtaken}, {409, Overtaken}, {400, Refused}, {403, Refused},
      {422, Refused}, {401, NotTried}, {429, NotTried},  {500, Unclear},   {504, Unclear}};
  for (const auto& [status, outcome] : statuses) EXPECT_EQ(outcome_of({.status = status}), outcome) << status;
  EXPECT_EQ(outcome_of({.failure = kube::Failure::TimedOut}), Unclear);
  EXPECT_EQ(outcome_of({.failure = kube::Failure::Unreachable, .sent = false}), NotTried);
  EXPECT_EQ(retry_after_of({.status = 429}), 1s);
  // Unless the second copy lands, the first still may.
  for (const auto& [status, outcome] : statuses) {
    EXPECT_EQ(outcome_of({.status = status, .resent = true}), outcome == Landed ? Landed : Unclear) << status;
  }
  EXPECT_TRUE(concerns_every_write({.status = 429, .resent = true}));
}

TEST(OutcomeOfCreate, AConflictMeansThatItExistsOnlyIfTheServerSaysSo) {
  EXPECT_EQ(outcome_of_create({.status = 409, .body = R"({"reason": "AlreadyExists"})"}), WriteOutcome::Overtaken);
  EXPECT_EQ(outcome_of_create({.status = 409, .body = R"({"reason": "Conflict"})"}), WriteOutcome::NotTried);
  EXPECT_EQ(outcome_of_create({.status = 403}), WriteOutcome::Refused);
}

TEST(LogLimiter, CountsWhatItHoldsBack) {
  LogLimiter limiter;
  EXPECT_EQ(limiter.admit(kStart), 0U);
  EXPECT_EQ(limiter.admit(kStart + 1s), std::nullopt);
  EXPECT_EQ(limiter.admit(kStart + 9s), std::nullopt);
  EXPECT_EQ(limiter.admit(kStart + 10s), 2U);
}

}  // namespace
}  // namespace alicorn::cluster
