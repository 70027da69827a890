#include "sim/workloads/read_swf.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "sim/faults_of.h"
#include "sim/jobs_text.h"

namespace alicorn::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string swf_line(int job, int submit, int run, int given, int asked, int limit, int status = 1, int user = 7) {
  return fmt::format("{} {} 5 {} {} -1 -1 {} {} -1 {} {} 3 -1 -1 -1 -1 -1\n", job, submit, run, given, asked, limit,
                     status, user);
}

std::vector<std::string> swf_jobs(const std::string& text) { return jobs_text(read_swf(text).value().workload.jobs); }

TEST(ReadSwf, AJobIsAPodGroupOfOneCorePods) {
  const SwfLog log =
      read_swf("; MaxProcs: 4 (2 2)\n" + swf_line(1, 30, 100, 4, 2, 600) + swf_line(2, 10, 700, 3, -1, 600) +
               swf_line(3, 40, 50, 1, 1, -1, 1, -1) + swf_line(4, 50, 0, 1, 1, 60) + swf_line(5, 60, 9, -1, -1, 60))
          .value();
  EXPECT_THAT(jobs_text(log.workload.jobs),
              ElementsAre("2 at 10s of user7 in root.default: 3 x vcore=1000 for 600s, limit 600s",
                          "1 at 30s of user7 in root.default: 2 x vcore=1000 for 100s, limit 600s",
                          "3 at 40s of nobody in root.default: 1 x vcore=1000 for 50s, limit 0s"));
  EXPECT_EQ(log.left_out, 2);
  EXPECT_TRUE(log.workload.jobs.templates.at(0).pod_group);
  ASSERT_EQ(log.workload.nodes.size(), 4);
  EXPECT_EQ(log.workload.nodes[0].capacity.at(kVcore), 1000);
}

TEST(ReadSwf, HowTheFileWasSavedMakesNoDifference) {
  const std::vector<std::string> clean = swf_jobs("; MaxProcs: 4\n" + swf_line(1, 0, 100, 2, 2, 600));
  const std::string row = "1\t0 5  100.0 2 -1 -1 2 600 -1 1 7 3 -1 -1 -1 -1 -1";
  for (const std::string& text : {"\xEF\xBB\xBF;MAXPROCS : 4\r\n\r\n " + row + " \r\n", ";maxprocs:4\r" + row}) {
    EXPECT_EQ(swf_jobs(text), clean);
  }
}

TEST(ReadSwf, ThePartsOfAPreemptedJobCountOnce) {
  const std::string parts = swf_line(1, 0, 60, 1, 1, 600, 2) + swf_line(1, 0, 40, 1, 1, 600, 3);
  const std::string summary = "; MaxProcs: 4\n" + swf_line(1, 0, 100, 1, 1, 600);
  EXPECT_EQ(swf_jobs("; MaxProcs: 4\n" + parts), swf_jobs(summary));
  EXPECT_EQ(swf_jobs(summary + parts), swf_jobs(summary));
}

TEST(ReadSwf, AFaultNamesItsLine) {
  const std::string job = swf_line(1, 0, 100, 1, 1, 600);
  EXPECT_THAT(faults_of(read_swf(job)), ElementsAre(HasSubstr("Add a line such as \"; MaxProcs: 128\".")));
  EXPECT_THAT(faults_of(read_swf("; MaxProcs: 4\n")), ElementsAre(HasSubstr("No job has a run time")));
  EXPECT_THAT(faults_of(read_swf("; MaxProcs: 100001\n" + job + job + "2 0 5\n" + swf_line(3, -1, 1, 1, 1, 1))),
              ElementsAre(HasSubstr("f:1: MaxProcs cannot be"), HasSubstr("f:3: Job 1 is also on line 2."),
                          HasSubstr("f:4: The line has fewer columns"), HasSubstr("f:5: Column 2 (submit time) is")));
}

TEST(ReadSwf, TooManyPodsAreRefused) {
  std::string text = "; MaxProcs: 4\n";
  for (int job = 0; job < 200; ++job) text += swf_line(job, 0, 1, 100'000, -1, 1);
  EXPECT_THAT(faults_of(read_swf(text)), ElementsAre(HasSubstr("f:102: This makes more than 10000000 pods.")));
}

}  // namespace
}  // namespace alicorn::sim
