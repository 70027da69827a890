#include <gmock/gmock.h>

#include <chrono>
#include <string>

#include "cli/simulation/chart.h"
#include "cli/simulation/report_page.h"
#include "cli/simulation/results_json.h"
#include "cli/simulation/summary.h"
#include "config/review/load_file.h"
#include "json/document.h"
#include "sim/replay/replay.h"
#include "sim/workloads/read_workload.h"

namespace alicorn::cli {
namespace {

using testing::HasSubstr;
using testing::Not;

SimulationResults open_beside_capped() {
  const sim::Workload workload = sim::read_workload(R"(version: 1
nodes: [{name: n, resources: {cpu: 4}}]
jobs:
  - {name: j, queue: a, workers: {count: 2, duration: 1m, resources: {cpu: 1}}}
  - {name: k, queue: b, workers: {duration: 1m, resources: {cpu: 1}}})")
                                     .value();
  const auto capped = load_file(
      "partitions: [{name: default, queues: [{name: root, submitacl: '*', queues: "
      "[{name: a, resources: {max: {vcore: 1}}}]}]}]");
  return {.nodes = 1,
          .jobs = 2,
          .runs = {{"open", sim::replay(workload, sim::open_queues())},
                   {"capped", sim::replay(workload, capped.value().configuration)}}};
}

TEST(SimulationReports, TheTablesPutTheRunsOfAQueueTogether) {
  EXPECT_THAT(simulation_text(open_beside_capped()), testing::StartsWith(R"(Replayed 2 jobs on 1 node.

QUEUE FILE   MAKESPAN   FINISHED   FAILED   REJECTED   UNFINISHED
open               1m          2        0          0            0
capped             2m          1        0          1            0

QUEUE FILE   MEAN BOUNDED SLOWDOWN   LONGEST WAIT   ESTIMATES   ERROR P50   P90
open                           1.0             0s      0 of 0           -     -
capped                         2.0             0s      0 of 0           -     -

RESOURCE   QUEUE FILE   MEAN USE   PEAK USE   PLACEHOLDERS   WORK LOST
vcore      open            75.0%      75.0%           0.0%        0.0%
           capped          25.0%      25.0%           0.0%        0.0%

QUEUE    QUEUE FILE   PODS   WAIT P50   P90   P99   BELOW GUARANTEE   PREEMPTED   WORK LOST
root     open            3         0s    0s    0s                 -           0           -
         capped          2         0s    1m    1m                 -           0           -
root.a   open            2         0s    0s    0s                 -           0           -
         capped          2         0s    1m    1m                 -           0           -
root.b   open            1         0s    0s    0s                 -           0           -

Rejected with capped: k-1: )"));
}

TEST(SimulationReports, JsonHasSecondsAndShares) {
  const JsonDocument all(simulation_json(open_beside_capped()));
  EXPECT_EQ(all["version"].integer(), 1);
  const Json capped = all["runs"].item_vector().at(1);
  EXPECT_EQ(capped["makespanSeconds"].integer(), 120);
  EXPECT_DOUBLE_EQ(capped["resources"]["vcore"]["meanUse"].number(), 0.25);
  EXPECT_EQ(capped["queues"].item_vector().at(1)["waitSeconds"]["max"].integer(), 60);
  EXPECT_EQ(capped["rejected"].item_vector().at(0)["firstJob"].text(), "k-1");
}

TEST(SimulationReports, NamesStayText) {
  const sim::Workload workload = sim::read_workload(R"(version: 1
nodes: [{name: n, resources: {"<b>\"\e": 1}}]
jobs:
  - {name: j, workers: {duration: 1m, resources: {"<b>\"\e": 1}}}
  - {name: "<b>\e", workers: {duration: 1m, resources: {"<b>\"\e": 2}}})")
                                     .value();
  const SimulationResults results = {.runs = {{"<b>\x1b&", sim::replay(workload, sim::open_queues())}}};
  const std::string page = simulation_page(results);
  EXPECT_THAT(page, HasSubstr(R"(aria-label="&lt;b&gt;&quot;\x1b in use")"));
  EXPECT_THAT(page, HasSubstr(R"(Stuck: &lt;b&gt;\x1b-1)"));
  EXPECT_THAT(page, Not(HasSubstr("<b>")));
  EXPECT_THAT(page + simulation_text(results) + simulation_json(results), Not(HasSubstr("\x1b")));
}

TEST(SimulationReports, AChartDrawsEachStepToScale) {
  using std::chrono::minutes;
  const sim::Series series = {.step = minutes(20), .means = {2000, 1000}, .peak = 2500};
  const std::string html = chart_html(
      {.unit = 1000, .lines = {{.name = "x", .series = &series, .end = minutes(30), .mark = 4000}}}, minutes(40));
  EXPECT_THAT(html, HasSubstr(R"(d="M52 170V90.0H256.0V130.0H358.0"><title>x: peak 2.5<)"));
  EXPECT_THAT(html, HasSubstr(R"(class="mark run0" d="M52 10.0H460")"));
  EXPECT_THAT(html, HasSubstr(R"(y="10.0">4<)"));
  EXPECT_THAT(html, HasSubstr(R"(x="460.0" y="188">40m<)"));
}

}  // namespace
}  // namespace alicorn::cli
