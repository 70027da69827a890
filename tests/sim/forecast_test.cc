#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "config/review/load_file.h"
#include "sim/forecast/make_forecast.h"
#include "sim/replay/replay.h"
#include "sim/simulated_cluster.h"
#include "sim/workloads/read_workload.h"

namespace alicorn::sim {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;
using testing::ElementsAre;
using testing::IsEmpty;

// One node of four cores, and an engine that is given forecasts as in the daemon.
class Estimates : public testing::Test {
 protected:
  static constexpr Instant kStart{std::chrono::days(1)};

  Estimates() {
    const auto queues = load_file(R"(partitions: [{name: default, queues: [{name: root, submitacl: '*', queues:
      [{name: a}, {name: b}, {name: stopped, resources: {max: {vcore: 1}}, properties: {alicorn.paused: 'true'}}]}]}])");
    settle({ConfigurationChanged{queues.value().configuration}});
  }

  static Job job(std::string id, Amount cores, Duration limit, Duration runs_for = hours(2000)) {
    return {.id = std::move(id),
            .namespace_name = "default",
            .queue = "root.a",
            .user = {.name = "ann"},
            .worker = {.requests = {{kVcore, cores * 1000}}},
            .worker_runs_for = runs_for,
            .limit = limit};
  }

  void submit(Job job) {
    cluster_.submit(std::move(job), now_);
    settle();
  }

  void pass(Duration time) {
    const Instant end = now_ + time;
    while (now_ < end) {
      now_ = std::min({end, wake_at_, cluster_.next_pod_end()});
      cluster_.end_pods_due(now_);
      settle();
    }
  }

  void forecast(std::int64_t most_work = 100'000) {
    settle(
        {ForecastMade{std::make_shared<const Forecast>(make_forecast(engine_.snapshot(), {.most_work = most_work}))}});
  }

  std::string estimate_of(const std::string& id) const {
    const auto estimate = engine_.explain_application(id).value().estimate;
    if (!estimate) return "none";
    const StartOrWhyNot& start = estimate->start;
    return fmt::format("{}, {} of {}",
                       start ? fmt::format("{} on {}", format_duration(start->at - kStart), name_of(start->basis))
                             : std::string(name_of(start.error())),
                       estimate->place, estimate->in_line);
  }

  std::vector<std::string> take_events() { return std::exchange(events_, {}); }
  const Engine& engine() const { return engine_; }

 private:
  void settle(std::vector<Fact> facts = {}) {
    facts.insert(facts.begin(), TimeIs{now_});
    for (Fact& fact : cluster_.take_facts()) facts.push_back(std::move(fact));
    while (true) {
      const Effects effects = engine_.step(facts);
      wake_at_ = kNever;
      for (const Effect& effect : effects) {
        if (const auto* wake = std::get_if<WakeAt>(&effect)) wake_at_ = wake->when;
        const auto* event = std::get_if<PostEvent>(&effect);
        if (event != nullptr && event->reason == "StartEstimate")
          events_.push_back(event->regarding.name + ": " + event->note);
      }
      cluster_.carry_out(effects, now_);
      facts = cluster_.take_facts();
      if (facts.empty() && wake_at_ > now_) return;
    }
  }

  Instant now_ = kStart;
  Instant wake_at_ = kNever;
  SimulatedCluster cluster_{{NodeSpec{.name = "n", .capacity = {{kPods, 110}, {kVcore, 4000}}}}};
  Engine engine_;
  std::vector<std::string> events_;
};

TEST_F(Estimates, EachJobStartsWhenTheOneBeforeReachesItsLimit) {
  submit(job("running", 4, hours(1)));
  submit(job("z-first", 4, hours(2)));
  pass(seconds(1));
  submit(job("second", 4, hours(1)));
  EXPECT_EQ(estimate_of("second"), "not-yet, 2 of 2");
  forecast();
  EXPECT_EQ(estimate_of("running"), "none");
  EXPECT_EQ(estimate_of("z-first"), "1h0m0s on limits, 1 of 2");
  EXPECT_EQ(estimate_of("second"), "3h0m0s on limits, 2 of 2");
}

TEST_F(Estimates, AGuessBearsOnAllThatStartsAfterIt) {
  submit(job("earlier", 4, {}, minutes(20)));
  pass(hours(1));
  submit(job("running", 4, hours(1)));
  for (Job next : {job("a", 4, {}), job("b", 4, hours(1)), job("c", 4, hours(1))}) submit(std::move(next));
  forecast();
  EXPECT_EQ(estimate_of("a"), "2h0m0s on limits, 1 of 3");
  // The guess for `a` is the mean of the 20 minutes, and of the hour that `running` will have taken by then.
  EXPECT_EQ(estimate_of("b"), "2h40m0s on guesses, 2 of 3");
  EXPECT_EQ(estimate_of("c"), "3h40m0s on guesses, 3 of 3");
}

TEST_F(Estimates, NoTellingSaysWhy) {
  submit(job("running", 4, {}));
  submit(job("behind", 4, hours(1)));
  Job huge = job("huge", 5, hours(1));
  huge.queue = "root.b";
  submit(huge);
  Job paused = job("paused", 2, hours(1));
  paused.queue = "root.stopped";
  submit(paused);
  forecast();
  EXPECT_EQ(estimate_of("behind"), "unknown-run-times, 1 of 1");
  EXPECT_EQ(estimate_of("huge"), "never-fits, 1 of 1");
  EXPECT_EQ(estimate_of("paused"), "paused, 1 of 1");
  forecast(3);
  EXPECT_EQ(estimate_of("behind"), "too-much-work, 1 of 1");
}

TEST_F(Estimates, AForecastHasAHorizonAndALimitOnWork) {
  submit(job("running", 4, hours(29 * 24)));
  submit(job("a", 4, hours(48)));
  submit(job("b", 4, hours(1)));
  forecast();
  EXPECT_EQ(estimate_of("a"), "696h0m0s on limits, 1 of 2");
  EXPECT_EQ(estimate_of("b"), "too-far, 2 of 2");
  forecast(std::ssize(engine().snapshot().objects));
  EXPECT_EQ(estimate_of("a"), "too-much-work, 1 of 2");
}

TEST_F(Estimates, TheExecutorsOfADriverThatWaitsCountThoughTheyDoNotExist) {
  submit(job("running", 4, hours(1)));
  Job spark = job("spark", 3, hours(2));
  spark.driver = {.requests = {{kVcore, 1000}}};
  spark.gang = {.style = GangStyle::Hard, .timeout = minutes(90)};
  submit(spark);
  pass(seconds(1));
  submit(job("last", 3, hours(1)));
  forecast();
  EXPECT_EQ(estimate_of("spark"), "1h0m0s on limits, 1 of 2");
  EXPECT_EQ(estimate_of("last"), "3h0m0s on limits, 2 of 2");
}

TEST_F(Estimates, AnEventComesAgainOnlyWhenTheEstimateHasMoved) {
  submit(job("running", 4, hours(10)));
  submit(job("w", 4, hours(1)));
  const auto overtake = [&](const std::string& id, Duration limit) {
    pass(seconds(10));
    Job urgent = job(id, 4, limit);
    urgent.priority = 9;
    submit(urgent);
    forecast();
    std::vector<std::string> events = take_events();
    std::erase_if(events, [](const std::string& event) { return !event.starts_with("w-"); });
    return events;
  };
  forecast();
  EXPECT_THAT(take_events(), ElementsAre("w-worker-1: it should start at 1970-01-02T10:00:00Z, going by declared "
                                         "limits; it is 1 of 1 in line in root.a"));
  EXPECT_THAT(overtake("brief", minutes(30)), IsEmpty());
  EXPECT_THAT(overtake("long", hours(2)),
              ElementsAre(testing::HasSubstr("T12:30:00Z, going by declared limits; it is 3 of 3")));
  pass(minutes(56));
  EXPECT_EQ(take_events().size(), 3) << "Each is renewed before Kubernetes drops it.";
}

TEST_F(Estimates, ALargeJobDelaysNoOtherNamespacesEvent) {
  submit(job("running", 4, hours(10)));
  Job large = job("large", 4, hours(1));
  large.workers = 250;
  submit(large);
  Job small = job("small", 4, hours(1));
  small.namespace_name = "other";
  submit(small);
  forecast();
  EXPECT_THAT(take_events(), testing::AllOf(testing::SizeIs(100), testing::Contains(testing::StartsWith("small-"))));
  pass(minutes(1));
  EXPECT_EQ(take_events().size(), 151);
}

TEST_F(Estimates, AForecastIsWantedOnlyAfterAChangeWhilePodsWait) {
  submit(job("running", 4, hours(1)));
  EXPECT_FALSE(engine().changes_while_pods_wait());
  submit(job("a", 4, hours(1)));
  pass(seconds(5));
  const auto before = engine().changes_while_pods_wait();
  ASSERT_TRUE(before);
  forecast();
  pass(seconds(5));
  EXPECT_EQ(engine().changes_while_pods_wait(), before);
  submit(job("b", 4, hours(1)));
  EXPECT_GT(engine().changes_while_pods_wait(), before);
}

TEST(EstimateSample, TheErrorIsHowFarTheStartIsFromTheEstimateOnArrival) {
  const Workload workload = read_workload(R"(version: 2
nodes: [{name: n, resources: {cpu: 1}}]
jobs:
  - {name: j, count: 40, every: 59m, arrivals: regular, workers: {duration: 1h, limit: 70m, resources: {cpu: 1}}})")
                                .value();
  const auto estimates = [&](std::int64_t work) { return replay(workload, open_queues(), {.estimate_work = work}); };
  const ReplayOutcome all = estimates(1'000'000);
  EXPECT_THAT(all.estimates,
              testing::FieldsAre(39, 39, 39, testing::Optional(testing::Field(&Percentiles::max, minutes(10)))));
  const ReplayOutcome some = estimates(400);
  EXPECT_THAT(some.estimates.sampled, testing::AllOf(testing::Gt(3), testing::Lt(30)));
  EXPECT_EQ(some.mean_bounded_slowdown, all.mean_bounded_slowdown);
}

}  // namespace
}  // namespace alicorn::sim
