#include "api/metrics.h"

#include <gmock/gmock.h>

#include <chrono>
#include <memory>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "model/report.h"
#include "model/view.h"

namespace alicorn::api {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;

class MetricsTest : public testing::Test {
 protected:
  // The samples of one scrape that start so, without that start.
  std::vector<std::string> samples(const std::string& start) const {
    std::vector<std::string> found;
    std::istringstream text(metrics.text(&view, UserLabels::Shown));
    for (std::string line; std::getline(text, line);) {
      if (line.starts_with(start)) found.push_back(line.substr(start.size()));
    }
    return found;
  }

  QueueRow& add_queue(std::string path) { return view.queues.emplace_back(QueueRow{.path = std::move(path)}); }

  void add_node(const ResourceMap& capacity, ResourceMap allocated, bool cordoned = false) {
    ++view.node_count;
    view.cordoned_nodes += cordoned ? 1 : 0;
    for (const auto& [resource, amount] : capacity) view.node_usage.add(resource, allocated[resource], amount);
  }

  Metrics metrics;
  ClusterView view = {.now = Instant(1000s), .synced = true};
};

TEST_F(MetricsTest, AmountsAreWholeNumbersUnderSortedLabels) {
  QueueRow& queue = add_queue("root.etl");
  queue.quota = {.max = {{"memory", 1099511627776}}, .max_applications = 3};
  queue.used = {{"vcore", 3000}};
  EXPECT_THAT(samples(R"(yunikorn_queue_resource{queue="root.etl",)"),
              IsSupersetOf({R"(resource="vcore",state="allocated"} 3000)", R"(resource="vcore",state="pending"} 0)",
                            R"(resource="memory",state="max"} 1099511627776)",
                            R"(resource="apps",state="maxRunningApps"} 3)"}));
  EXPECT_THAT(samples(R"(yunikorn_queue_resource{queue="root.etl",resource="vcore",state="max")"), IsEmpty());
}

TEST_F(MetricsTest, FinishedApplicationsOutliveTheirQueueUpToALimit) {
  const auto finish = [&](const std::string& queue, ApplicationState state) {
    metrics.add({.finished = {std::make_shared<const ApplicationRow>(ApplicationRow{.queue = queue, .state = state})}});
  };
  add_queue("root.idle");
  finish("root.gone", ApplicationState::Failed);
  EXPECT_THAT(samples("yunikorn_queue_app_total{"),
              testing::UnorderedElementsAre(
                  R"(queue="root.gone",state="completed"} 0)", R"(queue="root.gone",state="failed"} 1)",
                  R"(queue="root.idle",state="completed"} 0)", R"(queue="root.idle",state="failed"} 0)"));
  for (int i = 0; i < 5000; ++i) finish("root.q" + std::to_string(i), ApplicationState::Completed);
  EXPECT_THAT(samples(R"(yunikorn_queue_app_total{queue="root.gone")"), IsEmpty());
  EXPECT_THAT(samples(R"(yunikorn_queue_app_total{queue="root.q0",state="completed"} )"), ElementsAre("1"));
}

TEST_F(MetricsTest, AnAmountFallsToZeroAndGoesWithItsQueue) {
  const std::string gpus = R"(yunikorn_queue_resource{queue="root.a",resource="gpu",)";
  add_queue("root.a").used = {{"gpu", 2}};
  EXPECT_THAT(samples(gpus), ElementsAre(R"(state="allocated"} 2)"));
  view.queues[0].used = {};
  EXPECT_THAT(samples(gpus), ElementsAre(R"(state="allocated"} 0)"));
  view.queues.clear();
  EXPECT_THAT(metrics.text(&view), testing::Not(testing::ContainsRegex("root.a")));
  add_queue("root.a");
  EXPECT_THAT(samples(gpus), IsEmpty());
}

TEST_F(MetricsTest, PodGroupsAreCountedByPhaseAndByWhyTheyWereEvicted) {
  add_queue("root.ml").pod_groups_by_phase = {{PodGroupPhase::Waiting, 2}, {PodGroupPhase::Degraded, 1}};
  add_queue("root.idle");
  view.counters.groups_preempted = 3;
  view.counters.groups_timed_out = 2;
  EXPECT_THAT(samples("alicorn_pod_groups{"),
              ElementsAre(R"(phase="Degraded",queue="root.ml"} 1)", R"(phase="Waiting",queue="root.ml"} 2)"));
  EXPECT_THAT(samples("alicorn_pod_groups_evicted_total{reason="),
              ElementsAre(R"("preempted"} 3)", R"("rolled-back"} 0)", R"("timed-out"} 2)"));
}

TEST_F(MetricsTest, InventedResourcesDoNotPileUp) {
  QueueRow& queue = add_queue("root.a");
  for (int round = 0; round < 3; ++round) {
    queue.pending = {};
    for (int i = 0; i < 400; ++i) queue.pending["x" + std::to_string(round * 400 + i)] = 1;
    metrics.text(&view);
  }
  queue.pending = {};
  EXPECT_EQ(samples(R"(yunikorn_queue_resource{queue="root.a",resource="x)").size(), 500U);
}

TEST_F(MetricsTest, NamesThatCollideShareOneFamily) {
  add_queue("root.a-b").counters = {.allocated = 2, .released = 1};
  add_queue("root.a_b").counters = {.allocated = 3};
  EXPECT_THAT(samples("# TYPE yunikorn_root_a_b_queue_container"), ElementsAre(" counter"));
  EXPECT_THAT(samples("yunikorn_root_a_b_queue_container"),
              ElementsAre(R"({state="allocated"} 5)", R"({state="released"} 1)"));
}

TEST_F(MetricsTest, UsersStayTextAndUsageIsInCores) {
  view.meters = {{.queue = "root.a", .user = "a\"} 1\n\\é", .resource_seconds = {{"vcore", 1500}}},
                 {.queue = "root.a", .user = "b\xfe", .resource_seconds = {{"memory", 1}}},
                 {.queue = "root.a", .user = "b\xff", .resource_seconds = {{"memory", 2}}}};
  EXPECT_THAT(samples(R"(alicorn_resource_seconds_total{queue="root.a",)"),
              ElementsAre("resource=\"memory\",user=\"b\uFFFD\"} 3", R"(resource="vcore",user="a\"} 1\n\\é"} 1.5)"));
  view.synced = false;
  EXPECT_THAT(samples("alicorn_resource_seconds_total"), IsEmpty());
}

TEST_F(MetricsTest, ARangeOfNodeUsageIncludesItsUpperEnd) {
  for (const Amount used : {0, 100, 101, 300, 1000, 5000}) add_node({{"x.io/y", 1000}}, {{"x.io/y", used}});
  add_node({{"x.io/y", 0}}, {}, true);
  EXPECT_THAT(samples("yunikorn_scheduler_x_io_y_node_usage_total{range="),
              IsSupersetOf({R"("[0,10%]"} 2)", R"("(10%,20%]"} 1)", R"("(20%,30%]"} 1)", R"("(30%,40%]"} 0)",
                            R"("(90%,100%]"} 2)"}));
  EXPECT_THAT(samples("yunikorn_scheduler_node{state="), IsSupersetOf({R"("active"} 7)", R"("draining"} 1)"}));
}

TEST_F(MetricsTest, CountersKeepTheirMeanings) {
  view.counters = {{.allocated = 1, .released = 2, .completed = 3, .failed = 4}, 5, 6, 7, 8, 9};
  view.applications_by_state = {{ApplicationState::Running, 10}, {ApplicationState::Completed, 1}};
  EXPECT_THAT(samples("yunikorn_scheduler_container_allocation_attempt_total{state="),
              ElementsAre(R"("allocated"} 1)", R"("error"} 8)", R"("rejected"} 7)", R"("released"} 2)"));
  EXPECT_THAT(samples("yunikorn_scheduler_application_submission_total{result="),
              ElementsAre(R"("accepted"} 5)", R"("new"} 5)", R"("rejected"} 6)"));
  EXPECT_THAT(samples("yunikorn_scheduler_application_total{state="),
              ElementsAre(R"("completed"} 3)", R"("completing"} 0)", R"("failed"} 4)", R"("failing"} 0)",
                          R"("resuming"} 0)", R"("running"} 10)"));
  EXPECT_THAT(samples(R"(yunikorn_scheduler_node{state="decommissioned"} )"), ElementsAre("9"));
}

TEST_F(MetricsTest, HistogramsCountSecondsUnderYuniKornsBounds) {
  for (const Duration took : std::vector<Duration>{1ms, 2s, 1h}) metrics.step_took(took);
  EXPECT_THAT(samples("yunikorn_scheduler_scheduling_cycle_milliseconds_bucket{le="),
              ElementsAre(R"("0.0001"} 0)", R"("0.001"} 1)", R"("0.01"} 1)", R"("0.1"} 1)", R"("1"} 1)", R"("10"} 2)",
                          R"("100"} 2)", R"("1000"} 2)", R"("+Inf"} 3)"));
  EXPECT_THAT(samples("yunikorn_scheduler_scheduling_cycle_milliseconds_sum "), ElementsAre("3602.001"));
}

TEST_F(MetricsTest, TheProbeFeedsEachHistogram) {
  const auto run = [this](Probe::Part part, bool fruitful, int times) {
    for (int i = 0; i < times; ++i) {
      metrics.probe().begin(part);
      metrics.probe().end(part, fruitful);
    }
  };
  run(Probe::Part::Ordering, true, 1);
  run(Probe::Part::Decision, false, 2);
  run(Probe::Part::NodeSearch, true, 3);
  run(Probe::Part::NodeSearch, false, 1);
  run(Probe::Part::Preemption, false, 5);
  metrics.step_took(1ms);
  EXPECT_THAT(samples("yunikorn_scheduler_"),
              IsSupersetOf({R"(node_sorting_latency_milliseconds_count{level="app"} 1)",
                            R"(node_sorting_latency_milliseconds_count{level="queue"} 1)",
                            "scheduling_latency_milliseconds_count 2", "trynode_latency_milliseconds_count 3",
                            "trynode_evaluation_milliseconds_count 4", "trypreemption_latency_milliseconds_count 5"}));
}

TEST_F(MetricsTest, PastWaitsGoWithTheirQueue) {
  const std::string sum = "alicorn_pod_pending_duration_seconds_sum";
  const auto removal = [](RecordDetail detail) {
    return Report{.records = {{RecordType::Queue, RecordChange::Remove, detail, "root.a"}}};
  };
  add_queue("root.a");
  metrics.add({.placements = {{"root.a", Cause::QueueQuota, 90s}, {"root.a", Cause::QueueQuota, -5s}}});
  metrics.add(removal(RecordDetail::QueueApplication));
  EXPECT_THAT(samples(sum), ElementsAre(R"({queue="root.a",reason="queue-quota"} 90)"));
  metrics.add(removal(RecordDetail::QueueDynamic));
  EXPECT_THAT(samples(sum), IsEmpty());
}

TEST_F(MetricsTest, PresentWaitsHaveAReasonAndAnAge) {
  QueueRow& queue = add_queue("root.a");
  queue.waiting_by_cause = {{Cause::Nodes, 4}};
  queue.oldest_waiting = view.now - 42s;
  EXPECT_THAT(samples("alicorn_pending_pods"), ElementsAre(R"({queue="root.a",reason="nodes"} 4)"));
  EXPECT_THAT(samples("alicorn_oldest_pending_pod_age_seconds"), ElementsAre(R"({queue="root.a"} 42)"));
}

TEST_F(MetricsTest, WithoutAViewTheRestIsServed) {
  metrics.api_failed("watch", "pods", 0);
  metrics.text(nullptr);
  const std::string text = metrics.text(nullptr);
  for (const char* line : {"\nalicorn_synced 0\n", "\npromhttp_metric_handler_requests_total{code=\"200\"} 1\n",
                           "\npromhttp_metric_handler_requests_in_flight 1\n", "\nprocess_resident_memory_bytes ",
                           "\nalicorn_api_errors_total{resource=\"pods\",status=\"none\",verb=\"watch\"} 1\n"}) {
    EXPECT_THAT(text, testing::HasSubstr(line));
  }
}

}  // namespace
}  // namespace alicorn::api
