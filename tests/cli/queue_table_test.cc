#include "cli/queue_table.h"

#include <gtest/gtest.h>

#include "base/amounts.h"

namespace alicorn::cli {
namespace {

TEST(QueueTable, AmountsAreInHumanUnits) {
  EXPECT_EQ(describe_resources({{"pods", 3}}), "-");
  EXPECT_EQ(describe_resources({{"vcore", 1000}, {"nvidia.com/gpu", 1}}), "1 core, 1 GPU");
  EXPECT_EQ(describe_resources({{"vcore", 3500}, {"memory", Amount{12} << 30}, {"example.com/fpga", 2}}),
            "3.5 cores, 12Gi, 2 example.com/fpga");
}

TEST(QueueTable, ShowsTheTreeInAlignedColumnsAndNamesStayText) {
  const ResourceMap used = {{"pods", 12}, {"vcore", 24'000}};
  const ClusterView view = {
      .queues = {
          {.path = "root", .children = {1, 2}, .quota = {.max = {{"vcore", 96'000}}}, .used = used},
          {.path = "root.a", .children = {3}, .used = used},
          {.path = "root.b\n", .quota = {.guaranteed = {{"vcore", 250}}}, .pending = {{"pods", 7}}},
          {.path = "root.a.x", .used = used},
      }};
  EXPECT_EQ(format_queue_table(view), R"(QUEUE   USED       GUARANTEED   MAX        RUNNING   WAITING
root    24 cores   -            96 cores        12         0
  a     24 cores   -            -               12         0
    x   24 cores   -            -               12         0
  b\n   -          0.25 cores   -                0         7
)");
}

}  // namespace
}  // namespace alicorn::cli
