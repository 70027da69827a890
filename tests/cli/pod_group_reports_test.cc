#include <gmock/gmock.h>

#include <chrono>
#include <string>

#include "cli/reports/applications.h"
#include "cli/reports/explanation.h"
#include "cli/reports/pod_groups.h"
#include "json/document.h"

namespace alicorn::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(PodGroupReports, AnExplanationHasTheGroupAndItsDomainAsText) {
  const JsonDocument pod(R"({"namespace":"ml","name":"p","application":"job","created":0,"request":{"vcore":1000},
    "summary":"it waits",
    "domain":{"level":"rack","members":2,"closest":"x/a\u001b","hasOtherMembers":true,"membersWithRoom":1,"lacking":{"vcore":1000,"pods":1}},
    "podGroup":{"api":"volcano","name":"job\n","phase":"Degraded","minimum":5,"placed":2,"waiting":2,"succeeded":1,
      "minResources":{"vcore":5000},"keptQuota":{"vcore":1000},"releaseAt":"1970-01-01T00:30:00Z",
      "keptRoom":[{"node":"a1","size":{"vcore":1000,"pods":1}}]}})");
  EXPECT_EQ(pod_report(pod.root(), {.now = Instant(std::chrono::minutes(10))}), R"(it waits

Application:  job
Pod group:    job\n (volcano) is Degraded: minimum 5, 2 placed, 2 waiting, 1 succeeded
              minResources: 5 cores
              Room kept on a1 (1 core)
              Quota kept: 1 core
              Released whole in 20m, unless it has its minimum by then
Pod:          ml/p, created 10m ago, asks for 1 core
Topology:     one rack for 2 members
              With the others: x/a\x1b has room for 1, and lacks 1 core
)");
  EXPECT_EQ(pod_group_cell(pod["podGroup"]), "Degraded 3/5");
  EXPECT_EQ(pod_group_cell(JsonDocument(R"({"phase":"Ended","minimum":5})").root()), "Ended");
}

TEST(PodGroupReports, ALevelThatNoNodeHasHasNoClosestDomain) {
  EXPECT_THAT(domain_lines(JsonDocument(R"({"level":"rakc","members":1})").root()),
              ElementsAre("one rakc for 1 member", "No node has that label"));
}

TEST(PodGroupReports, TheListHasTheirColumnOnlyIfItShowsOne) {
  const auto report = [](const std::string& cell) {
    return applications_report({{.id = "a"}, {.id = "b", .pod_group = cell}}, {});
  };
  EXPECT_THAT(report("Waiting 0/4"), testing::MatchesRegex("APPLICATION.* POD GROUP\na .* -\nb .* Waiting 0/4\n"));
  EXPECT_THAT(report(""), Not(HasSubstr("POD GROUP")));
}

}  // namespace
}  // namespace alicorn::cli
