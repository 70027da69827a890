#include "sim/workloads/read_trace.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "sim/faults_of.h"

namespace alicorn::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kCleanPods = "name,cpu,memory,creation_time,duration\nb,1.5,1Gi,70,5\na,2,1Mi,10,0.5\n";

std::vector<std::string> pods_in(std::string_view text) {
  const auto pods = read_pods_csv(text);
  std::vector<std::string> lines = faults_of(pods);
  if (!pods) return lines;
  for (const Submission& pod : pods->jobs.submissions) {
    std::string line =
        fmt::format("{} at {} for {}:", pod.id, format_duration(pod.at), format_duration(pod.worker_runs_for));
    for (const auto& [resource, amount] : *pods->jobs.templates[pod.job_template].worker.requests) {
      line += " " + format_amount(resource, amount);
    }
    lines.push_back(line);
  }
  return lines;
}

TEST(ReadTrace, AFileAsASpreadsheetSavesItReadsLikeACleanOne) {
  const std::string clean(kCleanPods);
  const auto with = [&](const char* old, const char* now) { return absl::StrReplaceAll(clean, {{old, now}}); };
  for (const std::string& text :
       {clean, "\xEF\xBB\xBF" + clean, with("\n", "\r\n"), with("\n", "\r"), with(",", "\t"), with(",", " , "),
        absl::StrReplaceAll(clean, {{",", ";"}, {".", ","}}), with("name,cpu", "Name,CPU"), with("70", "7.0E+01"),
        with("creation_time", "Creation Time"), with("\n", "\n\n,,,,\n"), with("\n", ",,\n"), with("b,", "\"b\","),
        "Pods of March, all teams\n\n" + clean, "sep=,\n" + clean, clean.substr(0, clean.size() - 1)}) {
    EXPECT_THAT(pods_in(text), ElementsAre("a at 0s for 500ms: 1Mi 2", "b at 1m0s for 5s: 1Gi 1500m")) << text;
  }
}

TEST(ReadTrace, APodRunsFromItsRecordedStartToItsDeletion) {
  const std::string text =
      R"(name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,creation_time,deletion_time,scheduled_time,pod_phase
ran,250,2,1,500,T4|P100,LS,0,100,40,Failed
never-ran,250,2,0,0,,BE,5,25,,Pending
still-runs,250,2,0,0,,BE,6,,7,Running
)";
  EXPECT_THAT(pods_in(text), ElementsAre("ran at 0s for 1m0s: 2Mi 1 250m", "never-ran at 5s for 20s: 2Mi 250m",
                                         "still-runs at 6s for 1h0m0s: 2Mi 250m"));
  const TracePods pods = read_pods_csv(text).value();
  EXPECT_EQ(pods.without_duration, 1);
  EXPECT_THAT(pods.unread_columns, ElementsAre("pod_phase"));
  ASSERT_EQ(pods.jobs.templates.size(), 2);
  EXPECT_EQ(pods.jobs.templates[0].queue, "LS");
  EXPECT_THAT(pods.jobs.templates[0].worker.node_filter->affinity->at(0).labels,
              ElementsAre(Requirement{.key = "nvidia.com/gpu.product", .values = {"T4", "P100"}}));
}

TEST(ReadTrace, NodesHaveRoomAndAModel) {
  EXPECT_THAT(
      read_nodes_csv("sn,cpu_milli,memory_mib,gpu,model,pods\nx,500,1,2,T4,\ny,1000,0,0,,7\n").value().nodes,
      ElementsAre(NodeSpec{.name = "x",
                           .labels = {{"nvidia.com/gpu.product", "T4"}},
                           .capacity = {{"memory", 1 << 20}, {"nvidia.com/gpu", 2}, {"pods", 110}, {"vcore", 500}}},
                  NodeSpec{.name = "y", .capacity = {{"pods", 7}, {"vcore", 1000}}}));
  EXPECT_THAT(faults_of(read_nodes_csv(kCleanPods)), ElementsAre(HasSubstr("that of a file of pods")));
}

TEST(ReadTrace, AFaultHasItsRowAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "f: None of the first 50 rows is a header"},
      {"name,cpu\n", "f:1: No row follows the header"},
      {"cpu,cpu\n1,1\n", "f:1: Two columns are titled cpu"},
      {"name,cpu\r\n\r\na,two\r\n", "f:3: The cell of cpu is \"two\""},
      {"name,cpu\na,-1\n", "f:2: The cell of cpu is \"-1\""},
      {"name,cpu\na,\n", "f:2: The cell of cpu is empty"},
      {"name,cpu\na,1,5\n", "f:2: The row has 3 cells, but the header has 2"},
      {"name,cpu\na,1\na,1\n", "f:3: The name \"a\" is also in row 2"},
      {"name,cpu\na,1\nTotal,1\n", "f:3: The row looks like a total"},
      {"name,cpu\n\"a,1\n", "f:2: A quote is out of place"},
      {"name;cpu\na;1.500\n", "f:2: The cell of cpu is \"1.500\", which may be a fraction or thousands"},
      {"name,cpu_milli\na,\"1,500\"\n", "f:2: The cell of cpu_milli is \"1,500\", which may be"},
      {"cpu,creation_time\n1,NaN\n", "f:2: The cell of creation_time is \"NaN\""},
      {"cpu,creation_time,deletion_time\n1,9,8\n", "f:2: The pod is deleted before it starts"},
      {"name,cpu\ncaf\xE9,1\n", "f: The file is not UTF-8 text"}};
  for (const auto& [text, fault] : cases) EXPECT_THAT(pods_in(text), ElementsAre(HasSubstr(fault))) << text;
}

}  // namespace
}  // namespace alicorn::sim
