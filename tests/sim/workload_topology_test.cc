#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <string>
#include <tuple>
#include <vector>

#include "sim/faults_of.h"
#include "sim/workloads/read_workload.h"

namespace alicorn::sim {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kRackedWorkload = R"(version: 2
levels: [example.com/block, rack, host]
nodes:
  - {name: a, count: 5, resources: {cpu: 1}, nodesPer: {rack: 2, example.com/block: 4}}
  - {name: b, resources: {cpu: 1}, labels: {example.com/block: block-2}, nodesPer: {rack: 8}}
jobs:
  - name: j
    gang: pod-group
    minWorkers: 4
    topology: {required: example.com/block, preferred: rack, slices: {host: 1, rack: 2}}
    workers: {count: 6..8, duration: 5m, resources: {cpu: 1}}
)";

std::vector<std::string> faults_with(const std::string& old, const std::string& replacement) {
  return faults_of(read_workload(absl::StrReplaceAll(kRackedWorkload, {{old, replacement}})));
}

TEST(WorkloadTopology, NodesFillDomainsInOrderAndEachPoolBeginsNewOnes) {
  const Workload workload = read_workload(kRackedWorkload).value();
  EXPECT_THAT(workload.levels, ElementsAre("example.com/block", "rack", "host"));
  std::vector<std::string> places;
  places.reserve(workload.nodes.size());
  for (NodeSpec node : workload.nodes) {
    const std::string block = node.labels["example.com/block"];
    places.push_back(block + "/" + node.labels["rack"]);
  }
  EXPECT_THAT(places, ElementsAre("block-1/rack-1", "block-1/rack-1", "block-1/rack-2", "block-1/rack-2",
                                  "block-2/rack-3", "block-2/rack-4"));
}

TEST(WorkloadTopology, AJobsKeysReachItsTemplate) {
  const Job job = read_workload(kRackedWorkload).value().jobs.templates.at(0);
  EXPECT_FALSE(job.gang);
  EXPECT_EQ(job.pod_group.value().min_workers, 4);
  EXPECT_EQ(*job.topology, (TopologyRequest{.required = {.label = "example.com/block"},
                                            .preferred = {.label = "rack"},
                                            .slices = {{.label = "rack", .size = 2}, {.label = "host", .size = 1}}}));
}

TEST(WorkloadTopology, VersionOneIsToldWhatNeedsVersionTwo) {
  const std::vector<std::string> faults = faults_with("version: 2", "version: 1");
  EXPECT_THAT(faults, Each(AllOf(HasSubstr("needs version 2"), HasSubstr("Write \"version: 2\""))));
  EXPECT_THAT(faults, ElementsAre(HasSubstr("f:2: The key levels"), HasSubstr("f:4: The key nodesPer"),
                                  HasSubstr("f:5: The key nodesPer"), HasSubstr("f:8: A pod group"),
                                  HasSubstr("f:9: The key minWorkers"), HasSubstr("f:10: The key topology")));
}

TEST(WorkloadTopology, AFaultHasItsLineAndCause) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases = {
      {"host]", "host, rack]", "f:2: The level \"rack\" is listed twice"},
      {"host]", "host, a b]", "f:2: The level \"a b\" cannot be a node label"},
      {"host]", "host, a, b, c, d, e, f, g, h, i, j, k, l, m, n]", "f:2: There are more than 16 levels"},
      {"{rack: 8}", "{rakc: 8}", "f:5: \"rakc\" is not one of the workload's levels"},
      {"{rack: 8}", "{rack: 0}", "f:5: The value of rack cannot be \"0\""},
      {"{rack: 8}", "8", "f:5: The value of nodesPer must be a mapping"},
      {"{rack: 8}", "{example.com/block: 8}", "f:5: The level \"example.com/block\" is in both labels and nodesPer"},
      {"block: 4", "block: 5", R"(f:4: In nodesPer, "example.com/block: 5" is not a multiple of "rack: 2")"},
      {"    gang: pod-group\n", "", "f:7: The key gang is missing"},
      {"gang: pod-group", "gang: podGroup", "f:8: \"podGroup\" is not a value of gang"},
      {"gang: pod-group", "gang: hard", "f:9: A soft or hard gang needs all of its workers"},
      {"minWorkers: 4", "gangTimeout: 1m", "f:9: A pod group has no placeholders"},
      {"minWorkers: 4", "minWorkers: 7", "f:9: minWorkers is 7, but a job may have only 6"},
      {"minWorkers: 4", "minWorkers: 0", "f:9: The value of minWorkers cannot be \"0\""},
      {"preferred: rack", "preferred: row", "f:10: \"row\" is not one of the workload's levels"},
      {"preferred: rack", "prefered: rack", "f:10: \"prefered\" is not a key of a topology"},
      {"preferred: rack", "preferred: example.com/block", "f:10: The level \"example.com/block\" is not narrower"},
      {"host: 1", "host: 4", R"(f:10: In slices, "rack: 2" is not a multiple of "host: 4")"}};
  for (const auto& [old, replacement, fault] : cases) {
    EXPECT_THAT(faults_with(old, replacement), ElementsAre(HasSubstr(fault)));
  }
  EXPECT_THAT(faults_with("levels:", "#"), testing::Contains(HasSubstr("as in \"levels: [block, rack]\"")));
}

}  // namespace
}  // namespace alicorn::sim
