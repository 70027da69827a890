#include "cli/reports/comparison.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>

#include "cli/reports/differences.h"
#include "cli/reports/json_text.h"

namespace alicorn::cli {
namespace {

constexpr std::string_view kAgreed = "No differences between a and b.\n";

Reading with_queues(std::string_view children, std::string_view root_max = "{}") {
  return {.root_queue = JsonDocument(fmt::format(
              R"({{"queuename":"root","isManaged":true,"maxResource":{},"children":[{}]}})", root_max, children))};
}

Reading with_applications(std::string_view list) {
  Reading reading = with_queues("");
  reading.applications = JsonDocument(list);
  return reading;
}

Comparison at_rest(const Reading& first, const Reading& second) {
  return confirm(differences_between(first, second), differences_between(first, second));
}

std::string report_at_rest(const Reading& first, const Reading& second) {
  return comparison_report({"a", "b"}, at_rest(first, second), {});
}

// Each pair is what the two sides say at one reading.
template <typename Value>
Comparison over_time(const std::pair<Value, Value>& earlier, const std::pair<Value, Value>& later) {
  const auto difference = [](const std::pair<Value, Value>& sides) {
    return Difference{.field = "any", .first = sides.first, .second = sides.second};
  };
  return confirm({difference(earlier)}, {difference(later)});
}

bool cores_stay_apart(std::pair<Amount, Amount> earlier, std::pair<Amount, Amount> later) {
  const auto cores = [](std::pair<Amount, Amount> sides) {
    return std::pair(ResourceMap{{"vcore", sides.first}}, ResourceMap{{"vcore", sides.second}});
  };
  return !over_time(cores(earlier), cores(later)).persistent.empty();
}

TEST(Compare, ListsEachFieldOfAnApplicationAndOnlyTheAmountsThatDiffer) {
  const Reading first = with_applications(R"([
      {"applicationID":"odd\u001b","pendingResource":{"pods":1}},
      {"applicationID":"job","queueName":"root.a","user":"ann","applicationState":"Running",
       "usedResource":{"vcore":1500,"memory":1024,"pods":2}}])");
  const Reading second = with_applications(R"([
      {"applicationID":"job","queueName":"root.b","applicationState":"Accepted",
       "usedResource":{"vcore":500,"memory":1024,"pods":1},"pendingResource":{"nvidia.com/gpu":1}}])");
  EXPECT_EQ(report_at_rest(first, second), R"(KIND          NAME      FIELD     FIRST               SECOND
application   job       queue     root.a              root.b
application   job       user      ann                 -
application   job       state     Running             Accepted
application   job       used      1.5 cores, 2 pods   0.5 cores, 1 pod
application   job       pending   -                   1 GPU
application   odd\x1b   present   yes                 no

6 differences between a and b.
)");
}

TEST(Compare, IgnoresOrderCaseZerosAndWhatIsEmpty) {
  EXPECT_EQ(report_at_rest(with_queues(R"({"queuename":"root.A","allocatedResource":{"vcore":0},"isManaged":true},
                                          {"queuename":"root.b","pendingResource":{},"guaranteedResource":null})",
                                       R"({"vcore":8,"hugepages-1Gi":0})"),
                           with_queues(R"({"queuename":"root.b"},{"queuename":"root.a"})", R"({"vcore":8})")),
            kAgreed);
}

TEST(Compare, AMaximumOfZeroIsNotTheSameAsNone) {
  EXPECT_THAT(report_at_rest(with_queues(R"({"queuename":"root.a"})"),
                             with_queues(R"({"queuename":"root.a","maxResource":{"nvidia.com/gpu":0}})")),
              testing::HasSubstr("queue   root.a   max     -       0 GPUs\n"));
}

TEST(Compare, AmountsThatRoundAlikeAreGivenExactly) {
  EXPECT_THAT(report_at_rest(with_queues("", R"({"memory":8589934592})"), with_queues("", R"({"memory":8589934593})")),
              testing::HasSubstr("8589934592 bytes of memory   8589934593 bytes of memory\n"));
}

TEST(Compare, WhatOnlyOneSideHasCountsUnlessItMerelyLingers) {
  const auto counts = [](const Reading& reading) {
    const Reading bare = with_queues("");
    EXPECT_EQ(differences_between(reading, bare).size(), differences_between(bare, reading).size());
    return !differences_between(reading, bare).empty();
  };
  EXPECT_TRUE(counts(with_queues(R"({"queuename":"root.a","isManaged":true,"status":"Active"})")));
  EXPECT_FALSE(counts(with_queues(R"({"queuename":"root.a","isManaged":true,"status":"Draining"})")));
  EXPECT_FALSE(counts(with_queues(R"({"queuename":"root.a","isManaged":false,"maxResource":{"pods":1}})")));
  EXPECT_TRUE(counts(with_queues(R"({"queuename":"root.a","isManaged":false,"pendingResource":{"pods":1}})")));
  EXPECT_FALSE(counts(with_applications(R"([{"applicationID":"done","usedResource":{"pods":0}}])")));
  EXPECT_TRUE(counts(with_applications(R"([{"applicationID":"gang","allocations":[{"placeholder":true}]}])")));
}

TEST(Compare, AUserOrGroupThatIsNotListedUsesNothing) {
  Reading first = with_queues("");
  first.users = JsonDocument(R"([{"userName":"idle","queues":{"queuePath":"root","maxApplications":3}}])");
  Reading second = with_queues("");
  second.groups = JsonDocument(R"([{"groupName":"ops","queues":{"queuePath":"root","children":[
                                     {"queuePath":"root.a","resourceUsage":{"vcore":1000}}]}}])");
  EXPECT_EQ(json_on_one_line(comparison_json({"a", "b"}, at_rest(first, second))),
            R"({"first":"a","second":"b","differences":[{"kind":"group","name":"ops","queue":"root.a","field":"used",)"
            R"("first":{},"second":{"vcore":1000}}],"changing":0})"
            "\n");
}

TEST(Compare, ADifferenceMustBeInBothReadings) {
  const auto some = differences_between(with_queues("", R"({"pods":1})"), with_queues(""));
  EXPECT_EQ(comparison_report({"a", "b"}, confirm(some, {}), {}), kAgreed);
  EXPECT_EQ(comparison_report({"a", "b"}, confirm({}, some), {}),
            "No differences between a and b. Left out: 1 value still changing.\n");
}

TEST(Compare, ASideThatOnlyLagsDoesNotDiffer) {
  EXPECT_TRUE(cores_stay_apart({1, 2}, {1, 2}));
  EXPECT_TRUE(cores_stay_apart({10, 50}, {14, 53}));
  EXPECT_FALSE(cores_stay_apart({10, 11}, {30, 31}));
  EXPECT_FALSE(cores_stay_apart({11, 10}, {12, 11}));
  EXPECT_FALSE(cores_stay_apart({1, 2}, {2, 1}));
  EXPECT_EQ(over_time<std::string>({"Running", "Accepted"}, {"Completing", "Running"}).transient, 1);
  EXPECT_EQ(over_time<std::string>({"Running", "Failing"}, {"Completing", "Failing"}).transient, 0);
  EXPECT_EQ(over_time<bool>({true, false}, {false, true}).transient, 1);
}

TEST(Compare, OneResourceThatStaysApartIsEnough) {
  const auto sides = [](Amount pods) {
    return std::pair(ResourceMap{{"pods", pods}}, ResourceMap{{"nvidia.com/gpu", 1}, {"pods", pods + 1}});
  };
  EXPECT_EQ(over_time(sides(10), sides(30)).persistent.size(), 1);
}

}  // namespace
}  // namespace alicorn::cli
