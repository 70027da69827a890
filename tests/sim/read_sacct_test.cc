#include "sim/workloads/read_sacct.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "sim/faults_of.h"
#include "sim/jobs_text.h"

namespace alicorn::sim {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

std::vector<std::string> sacct_jobs(const std::string& text) { return jobs_text(read_sacct(text).value().jobs); }

TEST(ReadSacct, AJobIsAPodForEachOfItsNodes) {
  const SacctLog log = read_sacct(R"(JobID|JobName|User|Account|Submit|Start|Elapsed|Timelimit|AllocTRES
10|"big" one|ann|ml.vision|2026-03-01T09:00:00|2026-03-01T09:10:00|1-02:00:00|2-00:00:00|billing=9,cpu=9,gres/gpu:a100=4,gres/gpu=4,gres/gpumem=80G,mem=1.50G,node=2
10.batch|batch||ml.vision|2026-03-01T09:10:00|2026-03-01T09:10:00|1-02:00:00||cpu=4,node=1
11_3|sweep|bob||2026-03-01T09:01:00|2026-03-01T09:01:00|05:30|UNLIMITED|cpu=1,gres/gpu:t4=1,mem=1,node=1
11_[4-9%2]|sweep|bob||2026-03-01T09:01:00|Unknown|00:00:00|UNLIMITED|
12+0|pair|bob|bio|2026-03-01T09:02:00|2026-03-01T09:02:00|00:01:00|Partition_Limit|cpu=2,node=1
13|cancelled|bob|bio|2026-03-01T09:03:00|None|00:00:00|01:00:00|
14|late|bob|bio|2026-03-01T09:04:00|2026-03-01T09:04:00|01:00:29|01:00:00|cpu=1,node=1
)")
                           .value();
  EXPECT_THAT(jobs_text(log.jobs),
              ElementsAre("10 at 0s of ann in root.ml_dot_vision: 2 x memory=805306368 nvidia.com/gpu=2 vcore=4500 "
                          "for 93600s, limit 172800s",
                          "11_3 at 60s of bob in root.default: 1 x memory=1048576 nvidia.com/gpu=1 vcore=1000 "
                          "for 330s, limit 0s",
                          "12+0 at 120s of bob in root.bio: 1 x vcore=2000 for 60s, limit 0s",
                          "14 at 240s of bob in root.bio: 1 x vcore=1000 for 3600s, limit 3600s"));
  EXPECT_EQ(log.left_out, 2);
  EXPECT_EQ(log.components, 1);
  EXPECT_THAT(log.unread_columns, ElementsAre("jobname"));
}

TEST(ReadSacct, OtherColumnsAndSeparatorsSayTheSame) {
  const char* const from_spreadsheet =
      "\xEF\xBB\xBFjobid,submit,start,end,timelimit,alloctres\r\n\r\n"
      "7,2026-03-01 09:00:00,2026-03-01 23:55:00,2026-03-02 00:05:00,1:00:00,\"cpu=4,node=2\"\r\n";
  for (const char* text : {
           "JobID|Submit|Elapsed|Timelimit|AllocTRES|\n7|2026-03-01T09:00:00|00:10:00|01:00:00|cpu=4,node=2|\n",
           "JobIDRaw|Submit|ElapsedRaw|TimelimitRaw|AllocTRES|ReqTRES\n7|1772355600|600|60||cpu=4,node=2",
           from_spreadsheet,
           "Job ID\tSubmit\tElapsed\tTime Limit\tAlloc TRES\n7\t2026/03/01 09:00:00\t10:00\t60:00\tcpu=4,node=2",
           "March\nNNodes;NCPUS;JobID;Submit;Elapsed;Timelimit\n2;4;7;2026-03-01T09:00:00Z;10:00;0-01:00:00\n",
       }) {
    EXPECT_THAT(sacct_jobs(text),
                ElementsAre("7 at 0s of nobody in root.default: 2 x vcore=2000 for 600s, limit 3600s"))
        << text;
  }
}

TEST(ReadSacct, AJobComesWhenItIsEligible) {
  EXPECT_THAT(sacct_jobs("JobID|Submit|Eligible|ElapsedRaw|NCPUS\n1|100|400|5|1\n2|100|Unknown|5|1"),
              ElementsAre(HasSubstr("2 at 0s"), HasSubstr("1 at 300s")));
}

TEST(ReadSacct, JoinedOutputsCountEachRunOnce) {
  const std::string header = "JobID|Submit|Start|ElapsedRaw|NCPUS\n";
  EXPECT_THAT(sacct_jobs(header + "1|100|100|50|1\n" + header + "1|100|100|80|1\n1|200|200|9|1\n"),
              ElementsAre(EndsWith("for 80s, limit 0s"), testing::StartsWith("1.2 at 100s")));
}

TEST(ReadSacct, AFaultNamesItsRow) {
  EXPECT_THAT(faults_of(read_sacct("JobID|JobName|AllocCPUS|State\n1|a|1|COMPLETED")),
              ElementsAre(HasSubstr("f:1: The header lacks Submit. Give sacct --format="), HasSubstr("lacks Elapsed")));
  EXPECT_THAT(faults_of(read_sacct("JobID|Submit|Elapsed|Timelimit|AllocTRES\n"
                                   "1|01/02/2026 09:00|01:00|01:00|cpu=1\n"
                                   "2|100|01:00|60|cpu=1\n"
                                   "3|100|01:00|01:00|cpu=many\n"
                                   "4|100|01:00|01:00|cpu=1|more\n"
                                   "5|100|01:00|01:00|node=1\n")),
              ElementsAre(HasSubstr("f:2: The cell of submit is"), HasSubstr("f:3: The cell of timelimit is"),
                          HasSubstr("f:4: The cell of alloctres is"), HasSubstr("Leave out the column"),
                          HasSubstr("f:6: The job has run, but has no CPUs.")));
  EXPECT_THAT(faults_of(read_sacct("JobID|Submit|Elapsed|NCPUS\n1|100|00:00|1")),
              ElementsAre(HasSubstr("No job in the file has run.")));
}

}  // namespace
}  // namespace alicorn::sim
