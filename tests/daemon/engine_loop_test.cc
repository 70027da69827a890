#include "daemon/engine_loop.h"

#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <future>
#include <list>
#include <memory>
#include <semaphore>
#include <string>
#include <thread>
#include <utility>
#include <variant>
#include <vector>

#include "daemon/failover/replica_status.h"
#include "daemon/rest/rest_server.h"
#include "http/client.h"

namespace alicorn {
namespace {

constexpr auto kLoopPatience = std::chrono::seconds(20);

void ignore_effects(const Effects& /*effects*/) {}

Fact node_named(const std::string& name) {
  return NodeSeen{std::make_shared<const NodeSpec>(NodeSpec{.name = name, .capacity = {{"pods", 10}}})};
}

std::vector<Fact> empty_cluster() {
  std::vector<Fact> facts = {ConfigurationChanged{load_configuration({}, {}, nullptr).value().configuration}};
  for (const Source source : kSources) facts.emplace_back(Synced{source});
  return facts;
}

std::vector<Fact> pod_with_room() {
  const PodSpec pod = {.uid = "u",
                       .namespace_name = "ns",
                       .name = "p",
                       .membership = Membership{.application_id = "app", .tags = {{"namespace", "ns"}}},
                       .requests = {{"pods", 1}}};
  return {node_named("n1"), NamespaceSeen{std::make_shared<const NamespaceSpec>(NamespaceSpec{.name = "ns"})},
          PodSeen{std::make_shared<const PodSpec>(pod)}};
}

TEST(EngineLoop, AViewHoldsAllThatAnyThreadPostedBefore) {
  constexpr std::size_t kThreads = 3;
  constexpr std::size_t kNodesEach = 20;
  EngineLoop loop(ignore_effects);
  loop.post(empty_cluster());
  {
    std::vector<std::jthread> posters;
    posters.reserve(kThreads);
    for (std::size_t thread = 0; thread < kThreads; ++thread) {
      posters.emplace_back([&loop, thread] {
        for (std::size_t i = 0; i < kNodesEach; ++i) {
          loop.post(node_named(std::to_string((thread * kNodesEach) + i)));
          EXPECT_GT(loop.view(ViewScope::Queues)->node_count, i);
        }
      });
    }
  }
  EXPECT_EQ(loop.view(ViewScope::Full)->nodes.size(), kThreads * kNodesEach);
}

TEST(EngineLoop, ReadersShareAViewUntilTheNextStepAndTheLoopKeepsNone) {
  EngineLoop loop(ignore_effects);
  loop.post(empty_cluster());
  auto first = loop.view(ViewScope::Full);
  EXPECT_EQ(loop.view(ViewScope::Full), first);
  loop.post(node_named("n1"));
  EXPECT_NE(loop.view(ViewScope::Full), first);

  const std::weak_ptr<const ClusterView> last = loop.view(ViewScope::Full);
  loop.view(ViewScope::Queues);
  EXPECT_TRUE(last.expired());
}

TEST(EngineLoop, WakesItselfForARetryAndTheSinkMayPost) {
  std::counting_semaphore<> binds(0);
  EngineLoop loop([&](const Effects& effects) {
    for (const Effect& effect : effects) {
      EXPECT_FALSE(std::holds_alternative<WakeAt>(effect));
      if (const auto* bind = std::get_if<Bind>(&effect)) {
        loop.post(std::vector<Fact>(EngineLoop::kInboxCapacity + 1, NodeGone{"absent"}));
        loop.post(WriteEnded{bind->id, WriteOutcome::NotTried, std::chrono::milliseconds(10)});
        binds.release();
      }
    }
  });
  loop.post(empty_cluster());
  loop.post(pod_with_room());
  EXPECT_TRUE(binds.try_acquire_for(kLoopPatience));
  EXPECT_TRUE(binds.try_acquire_for(kLoopPatience));
  loop.stop();
}

TEST(EngineLoop, AFullInboxHoldsThePosterBack) {
  std::promise<void> busy;
  std::promise<void> released;
  EngineLoop loop([&, first = true](const Effects& /*effects*/) mutable {
    if (!std::exchange(first, false)) return;
    busy.set_value();
    released.get_future().wait();
  });
  loop.post(empty_cluster());
  loop.post(pod_with_room());
  ASSERT_EQ(busy.get_future().wait_for(kLoopPatience), std::future_status::ready);
  loop.post(std::vector<Fact>(EngineLoop::kInboxCapacity, NodeGone{"absent"}));

  auto surplus = std::async(std::launch::async, [&loop] { loop.post(node_named("n2")); });
  EXPECT_EQ(surplus.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  released.set_value();
  surplus.get();
  EXPECT_EQ(loop.view(ViewScope::Queues)->node_count, 2);
}

TEST(EngineLoop, OnceStoppedNobodyWaits) {
  EngineLoop loop(ignore_effects);
  loop.stop();
  for (int i = 0; i < 3; ++i) loop.post(std::vector<Fact>(EngineLoop::kInboxCapacity));
  EXPECT_EQ(loop.view(ViewScope::Full), nullptr);
  EXPECT_FALSE(loop.explain_pod("ns", "p"));
  EXPECT_FALSE(loop.audit());
}

TEST(EngineLoop, AnEngineThatNeverRestsStillAnswersCostlyRequests) {
  EngineLoop loop([&](const Effects& effects) {
    for (const Effect& effect : effects) {
      const auto* bind = std::get_if<Bind>(&effect);
      if (bind != nullptr) loop.post({WriteEnded{bind->id}, PodGone{"u"}, pod_with_room().back()});
    }
  });
  loop.post(empty_cluster());
  loop.post(pod_with_room());
  for (int i = 0; i < 3; ++i) {
    EXPECT_THAT(loop.audit(), testing::Optional(testing::IsEmpty()));
    EXPECT_TRUE(loop.explain_pod("ns", "p"));
    EXPECT_TRUE(loop.explain_application("app"));
  }
  EXPECT_GT(loop.view(ViewScope::Totals)->counters.allocated, 1);
}

TEST(EngineLoop, SamplesTheHistoryUnasked) {
  EngineLoop loop(ignore_effects, std::make_shared<api::Metrics>(), std::chrono::milliseconds(5));
  loop.post(empty_cluster());
  loop.post(pod_with_room());
  const auto counts_the_pod = [&] {
    const auto samples = loop.history().samples();
    return samples.size() > 1 && samples.back().allocations == 1;
  };
  const auto deadline = std::chrono::steady_clock::now() + kLoopPatience;
  while (!counts_the_pod() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  EXPECT_TRUE(counts_the_pod());
}

TEST(RequestPacer, ABusyEngineRestsNineTimesTheCostAndAnIdleOneNotAtAll) {
  const auto at = [](int second) { return Instant(std::chrono::seconds(second)); };
  RequestPacer pacer;
  pacer.stepped(at(100));
  EXPECT_LE(pacer.due(true), at(100));
  pacer.served(std::chrono::seconds(2), at(102));
  EXPECT_EQ(pacer.due(true), at(120) - RequestPacer::kCredit);
  EXPECT_EQ(pacer.due(false), at(102));
  pacer.stepped(at(105));
  EXPECT_EQ(pacer.due(false), at(107));
  pacer.stepped(at(119));
  EXPECT_EQ(pacer.due(false), at(120) - RequestPacer::kCredit);
}

TEST(RequestPacer, AFewRequestsGoAtOnceAndAnIdleEngineRunsUpNoDebt) {
  const auto at = [](int millisecond) { return Instant(std::chrono::milliseconds(100'000 + millisecond)); };
  const std::chrono::milliseconds cost(200);
  RequestPacer pacer;
  pacer.served(cost, at(200));
  EXPECT_EQ(pacer.due(true), at(0));
  pacer.served(cost, at(400));
  EXPECT_EQ(pacer.due(true), at(1800));
  for (int start = 400; start < 10'000; start += 200) pacer.served(cost, at(start + 200));
  EXPECT_EQ(pacer.due(true), at(11'800));
}

TEST(EngineLoop, AFreshEngineKnowsNothingOfTheOldOne) {
  EngineLoop loop(ignore_effects);
  loop.post(empty_cluster());
  loop.post(pod_with_room());
  const auto held = loop.view(ViewScope::Queues);
  EXPECT_EQ(held->allocation_count, 1U);
  loop.reset_engine();
  EXPECT_EQ(loop.view(ViewScope::Queues)->allocation_count, 0U);
}

TEST(EngineLoop, AClockThatJumpsDuringARequestDelaysNoLaterOne) {
  std::atomic<Duration> lead;
  EngineLoop loop(ignore_effects, std::make_shared<api::Metrics>(), api::History::kPeriod,
                  [&] { return std::chrono::system_clock::now() + lead.load(); });
  loop.reset_engine([&] { lead = std::chrono::hours(2); });
  loop.post(empty_cluster());
  auto view = std::async(std::launch::async, [&] { return loop.view(ViewScope::Queues); });
  EXPECT_EQ(view.wait_for(kLoopPatience), std::future_status::ready);
  loop.stop();
}

TEST(EngineLoop, APauseEndsThoughTheClockStandsStill) {
  EngineLoop loop(ignore_effects, std::make_shared<api::Metrics>(), api::History::kPeriod,
                  [] { return Instant(std::chrono::hours(1)); });
  // A request that costs more than the pacer's credit covers.
  loop.reset_engine([] { std::this_thread::sleep_for(RequestPacer::kCredit / (RequestPacer::kPausePerCost - 1)); });
  loop.post(empty_cluster());
  const auto view = std::async(std::launch::async, [&] { return loop.view(ViewScope::Queues); });
  EXPECT_EQ(view.wait_for(kLoopPatience), std::future_status::ready);
  loop.stop();
}

TEST(EngineLoop, ANewViewWaitsWhileTooManyOldOnesAreHeld) {
  EngineLoop loop(ignore_effects);
  loop.post(empty_cluster());
  std::vector<std::shared_ptr<const ClusterView>> held;
  auto next_view = [&loop, nodes = 0]() mutable {
    loop.post(node_named(std::to_string(++nodes)));
    return std::async(std::launch::async, [&loop] { return loop.view(ViewScope::Full); });
  };
  while (held.size() < http::kMostViews) held.push_back(next_view().get());

  auto one_more = next_view();
  EXPECT_EQ(loop.view(ViewScope::Queues)->node_count, http::kMostViews + 1);
  EXPECT_EQ(one_more.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  held.pop_back();
  held.push_back(one_more.get());
  EXPECT_EQ(held.back()->nodes.size(), http::kMostViews + 1);

  auto at_the_stop = next_view();
  loop.stop();
  EXPECT_EQ(at_the_stop.get(), nullptr);
}

TEST(RestServer, ProbesAreAnsweredWhileTheEngineIsStuckAndLivenessSaysSoInTheEnd) {
  std::promise<void> stuck;
  std::promise<void> released;
  EngineLoop loop([&, first = true](const Effects& /*effects*/) mutable {
    if (!std::exchange(first, false)) return;
    stuck.set_value();
    released.get_future().wait();
  });
  EXPECT_EQ(loop.busy_for(), Duration());
  const auto replica_status = std::make_shared<failover::ReplicaStatus>();
  const auto server = RestServer::start({"127.0.0.1:0"}, loop, replica_status);
  loop.post(empty_cluster());
  loop.post(pod_with_room());
  ASSERT_EQ(stuck.get_future().wait_for(kLoopPatience), std::future_status::ready);

  std::list<http::Client> waiting;
  for (int i = 0; i < 40; ++i) {
    waiting.emplace_back((*server)->address().port).send("GET /ws/v1/partitions HTTP/1.1\r\n\r\n");
  }
  const http::Client kubelet((*server)->address().port);
  kubelet.send("GET /healthz HTTP/1.1\r\n\r\n");
  EXPECT_THAT(kubelet.read_through("ok\n"), testing::StartsWith("HTTP/1.1 200"));
  EXPECT_GT(loop.busy_for(), Duration());
  replica_status->liveness().watch("engine", [&] { return loop.busy_for() + failover::Liveness::kLongestStall; });
  kubelet.send("GET /healthz HTTP/1.1\r\n\r\n");
  EXPECT_THAT(kubelet.read_through("The engine thread has been stuck"), testing::StartsWith("HTTP/1.1 503"));
  released.set_value();
  loop.stop();
}

TEST(RestServer, ARefusalNamesTheCauseAndTheFix) {
  EngineLoop loop(ignore_effects);
  const auto first = RestServer::start({"127.0.0.1:0"}, loop);
  ASSERT_TRUE(first);
  const auto busy = RestServer::start({to_string((*first)->address())}, loop);
  ASSERT_FALSE(busy);
  EXPECT_THAT(busy.error(), testing::ContainsRegex("127.0.0.1:[0-9]+: Address already in use.*another with --listen"));
  const auto malformed = RestServer::start({"9080"}, loop);
  ASSERT_FALSE(malformed);
  EXPECT_THAT(malformed.error(), testing::ContainsRegex("\"9080\" is not ADDR:PORT.*Write 127.0.0.1:9080"));
}

}  // namespace
}  // namespace alicorn
