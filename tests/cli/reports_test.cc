#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <string>

#include "base/amounts.h"
#include "base/escape_controls.h"
#include "cli/reports/applications.h"
#include "cli/reports/events.h"
#include "cli/reports/explanation.h"
#include "cli/reports/json_text.h"
#include "cli/reports/nodes.h"
#include "cli/reports/pod_status.h"
#include "cli/reports/queues.h"
#include "cli/reports/usage.h"
#include "json/document.h"
#include "json/to_value.h"
#include "usage/hours.h"

namespace alicorn::cli {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;
using usage::usage_csv;

constexpr Style kPlainAtTenMinutes = {.now = Instant(std::chrono::minutes(10))};

TEST(Printable, SpellsOutWhatSteersATerminalAndKeepsTheRest) {
  const JsonDocument odd(R"("\u001b[2J\n\u009b\u202e\u2066\u061c\u200f\u007f")");
  EXPECT_EQ(escape_controls(odd.root().text()), R"(\x1b[2J\n\u009b\u202e\u2066\u061c\u200f\x7f)");
  EXPECT_EQ(indented_json(to_value(odd.root())),
            std::string(R"("\u001b[2J\n\u009b\u202e\u2066\u061c\u200f\u007f")") + '\n');
  EXPECT_EQ(escape_controls("Zoë 数据 🦄"), "Zoë 数据 🦄");
  EXPECT_EQ(escape_controls("\xe2\x1b"), "\xe2\\x1b");
}

TEST(Reports, NumbersReadAsPeopleSayThem) {
  EXPECT_EQ(describe_amount("memory", Amount{16'393'244} << 10), "15.63Gi");
  EXPECT_EQ(describe_amount("ephemeral-storage", Amount{1536} << 20), "1.5Gi ephemeral-storage");
  EXPECT_EQ(describe_quota({{"pods", 1}, {"memory", 0}}), "0 bytes, 1 pod");
  EXPECT_EQ(brief_duration(std::chrono::seconds(-3)), "0s");
  EXPECT_EQ(brief_duration(std::chrono::hours(51)), "2d3h");
  EXPECT_EQ(usage_bar(0), "[----------]   0%");
  EXPECT_EQ(usage_bar(0.01), "[#---------]   1%");
  EXPECT_EQ(usage_bar(0.999), "[#########-]  99%");
  EXPECT_EQ(usage_bar(1.5), "[##########] 150%");
}

TEST(Reports, JsonIsIndented) {
  EXPECT_EQ(indented_json(to_value(JsonDocument(R"({"a":[1.5,{}],"b":[]})").root())),
            "{\n  \"a\": [\n    1.5,\n    {}\n  ],\n  \"b\": []\n}\n");
}

TEST(Reports, AQueueIsMeasuredAgainstTheTightestMaximumAboveIt) {
  const JsonDocument tree(R"({"queuename":"root","maxResource":{"vcore":8000,"hugepages-2Mi":0,"pods":110},
    "allocatedResource":{"vcore":2000,"pods":2},"children":[
      {"queuename":"root.a","status":"Draining","maxResource":{"vcore":4000},"childNames":["root.a.x"],
       "allocatedResource":{"vcore":2000,"pods":2},"children":[
        {"queuename":"root.a.x","allocatedResource":{"vcore":2000,"pods":2},"pendingResource":{"pods":3}}]}]})");
  EXPECT_EQ(queues_report(tree.root(), {}),
            R"(QUEUE            USAGE                   USED      GUARANTEED   MAX       RUNNING   WAITING
root             [###-------]  25% cpu   2 cores   -            8 cores         2         0
  a (draining)   [#####-----]  50% cpu   2 cores   -            4 cores         2         0
    x            [#####-----]  50% cpu   2 cores   -            -               2         3
)");
  ASSERT_EQ(draining_queues(tree.root()).size(), 1U);
  EXPECT_EQ(draining_note(draining_queues(tree.root())[0], JsonDocument(R"([{"applicationID":"etl"}])").root(), {}),
            "root.a is no longer in the queue file, and is kept by 1 application (etl) and 1 queue below it "
            "(root.a.x).\n");
}

TEST(Reports, AQueueFilterTakesWholeNames) {
  const JsonDocument list(R"([{"queueName":"root.a"},{"queueName":"root.ab"},{"queueName":"root.a.x"}])");
  const std::vector<Json> all = list.root().item_vector();
  EXPECT_EQ(applications_under("A", all).size(), 2U);
  EXPECT_EQ(applications_under("root", all).size(), 3U);
}

TEST(Reports, ANodeCountsOtherSchedulersPodsAndIsColouredWhenCordoned) {
  const JsonDocument nodes(R"([{"nodeID":"n1","capacity":{"vcore":4000},"allocated":{"vcore":3000},
    "occupied":{"vcore":2000},"available":{"vcore":-1000},"allocations":[{}],"foreignAllocations":[{},{}]}])");
  EXPECT_THAT(nodes_report(nodes.root().item_vector(), {.colour = true}),
              EndsWith("\n\x1b[33mn1     Cordoned   [##########] 125%   -           1         2   0 cores\x1b[0m\n"));
}

TEST(Reports, EventsAreInWords) {
  const auto line = [](const std::string& fields) { return record_line(JsonDocument('{' + fields + '}').root(), {}); };
  EXPECT_EQ(line(R"("type":3,"objectID":"n1","eventChangeType":3,"eventChangeDetail":303,"referenceID":"u%1",
                    "timestampNano":60000000000,"resource":{"resources":{"vcore":{"value":500}}})"),
            fmt::format("1970-01-01T00:01:00Z   {:<32}   released pod u%1 (0.5 cores)\n", "node/n1"));
  EXPECT_THAT(line(R"("type":2,"eventChangeDetail":202,"message":"no\nqueue")"), EndsWith("rejected: no\\nqueue\n"));
  EXPECT_THAT(line(R"("type":5,"objectID":"ops","eventChangeDetail":604)"), HasSubstr(" group/ops "));
}

TEST(Reports, AnExplanationHasOnlyItsPartsAndEndsWithTheRemedies) {
  const JsonDocument pod(R"({"namespace":"ml","name":"p","application":"job","queue":"root.a","user":"ann",
    "created":300000000000,"request":{"vcore":3500,"pods":1},"summary":"it is over a limit","podsAhead":2,
    "limit":{"kind":"user","name":"ann","queue":"root.a","resource":"vcore","used":1000,"limit":4000,"asked":3500},
    "holders":[{"application":"old","queue":"root.a","user":"ann","used":{"vcore":1000}}],
    "preemption":{"text":"Not yet.","at":630000000000},"remedies":["Wait.","Ask for less."]})");
  EXPECT_EQ(pod_report(pod.root(), kPlainAtTenMinutes), R"(it is over a limit

Application:  job, of ann, in root.a
Pod:          ml/p, created 5m ago, asks for 3.5 cores
Limit:        user ann in root.a uses 1 core of at most 4 cores, and this needs 3.5 cores more
Held by:      old, of ann, in root.a: 1 core
Ahead of it:  2 pods in its queue
Preemption:   Not yet.
              Next try: in 30s

What would help:
  - Wait.
  - Ask for less.
)");
}

TEST(Reports, OfEachKindOfEventTheLatestCounts) {
  const JsonDocument events(R"([
    {"reason":"FailedScheduling","message":"new","eventTime":"1970-01-01T00:01:00.000000Z",
     "series":{"lastObservedTime":"1970-01-01T00:09:00.000000Z"}},
    {"reason":"FailedScheduling","message":"old","eventTime":"1970-01-01T00:02:00.000000Z"},
    {"reason":"GangScheduling","message":"waits","lastTimestamp":"1970-01-01T00:03:00Z"},
    {"reason":"Pulled","message":"image","lastTimestamp":"1970-01-01T00:04:00Z"}])");
  const auto report = [&](const std::string& pod) {
    return kubernetes_report(
        explanation_from_kubernetes(JsonDocument(pod).root(), events.root().item_vector(), "No way."),
        kPlainAtTenMinutes);
  };
  EXPECT_EQ(report(R"({"spec":{"schedulerName":"yunikorn"}})"), R"(new (1m ago)

LAST SEEN   REASON           MESSAGE
7m ago      GangScheduling   waits

This is from the pod's status and events. No way.
)");
  EXPECT_THAT(report(R"({"spec":{"schedulerName":"yunikorn","nodeName":"n1"},"status":{"phase":"Running"}})"),
              StartsWith("It is bound to node n1, and is Running.\n"));
}

JsonDocument usage_of(const std::string& name) {
  return JsonDocument(R"({"by":"user","from":0,"to":7200000000000,"rows":[{"name":)" +
                      json_on_one_line(boost::json::string(name)) +
                      R"(,"resourceSeconds":{"vcore":5.4e6,"memory":7730941132800}}]})");
}

TEST(Reports, UsageIsInHoursAndStatesItsPeriod) {
  EXPECT_EQ(usage_report(usage_of("ann").root(), {}), R"(From 1970-01-01T00:00:00Z to 1970-01-01T02:00:00Z (2h):

USER   CORE-HOURS   MEMORY GIB-HOURS
ann          1.50               2.00
)");
  EXPECT_EQ(usage_csv(usage_of("ann").root()), R"(user,resource,amount,unit,from,to,placeholders,missing
ann,memory,2.000000,GiB-hours,1970-01-01T00:00:00Z,1970-01-01T02:00:00Z,0.000000,
ann,vcore,1.500000,core-hours,1970-01-01T00:00:00Z,1970-01-01T02:00:00Z,0.000000,
)");
}

TEST(Reports, UsageShowsPlaceholdersApartAndNamesWhatIsMissing) {
  const JsonDocument usage(
      R"({"by":"queue","from":"2026-11-01T00:00:00Z","to":"2026-12-01T00:00:00Z","store":"forbidden",
    "missing":[{"from":"2026-11-01T00:00:00Z","to":"2026-11-02T00:00:00Z","lacks":"everything"},
               {"from":"2026-11-09T10:00:00Z","to":"2026-11-09T10:00:45Z","lacks":"ended-pods"}],
    "rows":[{"name":"root.a","resourceSeconds":{"nvidia.com/gpu":7200},"placeholderSeconds":{"nvidia.com/gpu":1800}}]})");
  EXPECT_EQ(usage_report(usage.root(), {}), R"(From 2026-11-01T00:00:00Z to 2026-12-01T00:00:00Z (30d):

QUEUE    CORE-HOURS   MEMORY GIB-HOURS   GPU-HOURS   PLACEHOLDER GPU-HOURS
root.a         0.00               0.00        2.00                    0.50

Missing:
  2026-11-01T00:00:00Z to 2026-11-02T00:00:00Z (1d): all usage
  2026-11-09T10:00:00Z to 2026-11-09T10:00:45Z (45s): pods that ended in this span

The scheduler cannot store usage, since it is not allowed to. Its log has the fix.
)");
  EXPECT_EQ(usage_csv(usage.root()), R"(queue,resource,amount,unit,from,to,placeholders,missing
root.a,nvidia.com/gpu,2.000000,hours,2026-11-01T00:00:00Z,2026-12-01T00:00:00Z,0.500000,
,,0,,2026-11-01T00:00:00Z,2026-11-02T00:00:00Z,0,everything
,,0,,2026-11-09T10:00:00Z,2026-11-09T10:00:45Z,0,ended-pods
)");
}

TEST(Reports, UsageOfASchedulerWithNoStoreSaysWhatItLacks) {
  const JsonDocument usage(R"({"from":"1970-01-01T00:00:00Z","started":"1970-01-01T01:00:00.5Z","rows":[{}]})");
  EXPECT_THAT(usage_report(usage.root(), {}), EndsWith("started, at 1970-01-01T01:00:00Z, are not counted.\n"));
}

TEST(Reports, ANameStaysTextInASpreadsheet) {
  const auto cell = [](const std::string& name) {
    const std::string csv = usage_csv(usage_of(name).root());
    const auto start = csv.find('\n') + 1;
    return csv.substr(start, csv.find(",memory") - start);
  };
  for (const std::string start : {"=", "+", "-", "@"}) EXPECT_EQ(cell(start + "1"), "'" + start + "1");
  EXPECT_EQ(cell(" =1"), " '=1");
  EXPECT_EQ(cell("\t=1\r\n"), R"(\t=1\r\n)");
  EXPECT_EQ(cell("a;=1"), R"("a;'=1")");
  EXPECT_EQ(cell(R"(a,"b")"), R"("a,""b""")");
  EXPECT_EQ(cell("a-b@c"), "a-b@c");
}

}  // namespace
}  // namespace alicorn::cli
