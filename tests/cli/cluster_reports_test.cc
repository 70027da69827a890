#include <gmock/gmock.h>

#include <string>

#include "cli/reports/nodes.h"
#include "cli/reports/queues.h"
#include "json/document.h"

namespace alicorn::cli {
namespace {

std::string report_of_nodes(const std::string& list, const Style& style = {}) {
  return nodes_report(JsonDocument(list).root().item_vector(), style);
}

TEST(ClusterReports, RootUsesWhatOtherSchedulersHavePlacedToo) {
  const JsonDocument tree(R"({"queuename":"root","maxResource":{"vcore":30000},
    "allocatedResource":{"vcore":9000,"pods":1},"foreignResource":{"vcore":18000,"pods":2},
    "children":[{"queuename":"root.a","allocatedResource":{"vcore":9000,"pods":1}}]})");
  EXPECT_EQ(queues_report(tree.root(), {}) + foreign_note(tree.root()),
            R"(QUEUE   USAGE                   USED       GUARANTEED   MAX        RUNNING   WAITING
root    [#########-]  90% cpu   27 cores   -            30 cores         1         0
  a     [###-------]  30% cpu   9 cores    -            -                1         0
root's usage includes what other schedulers have placed, which is in no queue: 18 cores, 2 pods.
)");
  EXPECT_EQ(foreign_note(tree["children"].first_item()), "");
}

TEST(ClusterReports, NodesShowEveryResourceInUseAndTheScarceOnesFirst) {
  const std::string report = report_of_nodes(R"([
    {"nodeID":"a","capacity":{"vcore":3000,"nvidia.com/gpu":8,"x.io/idle":1,"x.io/nic":4,"pods":110},
     "allocated":{"vcore":1000,"nvidia.com/gpu":1,"pods":1},"occupied":{"x.io/nic":4}},
    {"nodeID":"b","capacity":{"vcore":3000,"pods":2},"allocated":{"pods":2}}])");
  EXPECT_THAT(report, testing::ContainsRegex("^NODE +STATUS +x.io/nic +POD SLOTS +GPU +CPU +MEMORY +PODS +FOREIGN"));
  EXPECT_THAT(report,
              testing::HasSubstr("[##########] 100%   [#---------]   1%   [#---------]  13%   [###-------]  33%"));
}

TEST(ClusterReports, AFaultyNodeSaysWhyInRed) {
  EXPECT_THAT(report_of_nodes(R"([{"nodeID":"a","schedulable":true,"isReserved":true,"faulty":true,
                                   "states":["NotReady","2 GPUs lost"]}])",
                              {.colour = true}),
              testing::HasSubstr("\x1b[31ma      NotReady,2 GPUs lost,Reserved "));
}

}  // namespace
}  // namespace alicorn::cli
