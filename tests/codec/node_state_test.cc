#include "model/node_state.h"

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

#include "codec/decode.h"
#include "codec/kinds.h"
#include "codec/objects.h"
#include "codec/prune.h"

namespace alicorn::codec {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Also checks that a snapshot keeps all that the state rests on.
std::vector<std::string> state_of_node(const std::string& spec, const std::string& status, ResourceMap free = {}) {
  const std::string text = R"({"metadata": {"name": "n1"}, "spec": {)" + spec + R"(}, "status": {)" + status + "}}";
  const NodeSpec node = decode_text(text, decode_node);
  const std::string kept = decode_text(text, [](const auto& object) { return pruned(*kind_of("Node", ""), object); });
  EXPECT_EQ(decode_text(kept, decode_node), node);
  return describe(state_of({.spec = std::make_shared<const NodeSpec>(node), .free = std::move(free)}));
}

TEST(NodeState, FollowsTheConditionReady) {
  const auto with_ready = [](const std::string& status) {
    return state_of_node("", R"("conditions": [{"type": "MemoryPressure", "status": "False"},
                                               {"type": "Ready", "status": ")" +
                                 status + R"("}])");
  };
  EXPECT_THAT(with_ready("True"), IsEmpty());
  EXPECT_THAT(with_ready("False"), ElementsAre("NotReady"));
  EXPECT_THAT(with_ready("Unknown"), ElementsAre("NotReady"));
}

TEST(NodeState, FollowsTaintsWhereThereAreNoConditions) {
  const auto with_taint = [](const std::string& key, const std::string& effect) {
    return state_of_node(R"("taints": [{"key": ")" + key + R"(", "effect": ")" + effect + R"("}])", "");
  };
  EXPECT_THAT(with_taint("node.kubernetes.io/unreachable", "NoExecute"), ElementsAre("NotReady"));
  EXPECT_THAT(with_taint("node.kubernetes.io/not-ready", "NoSchedule"), ElementsAre("NotReady"));
  EXPECT_THAT(with_taint("node.kubernetes.io/disk-pressure", "NoSchedule"), ElementsAre("DiskPressure"));
  EXPECT_THAT(with_taint("spot", "PreferNoSchedule"), ElementsAre("PreferNoSchedule"));
  EXPECT_THAT(with_taint("nvidia.com/gpu", "NoSchedule"), IsEmpty());
}

TEST(NodeState, CountsUnhealthyDevicesButNotWhatTheSystemReserves) {
  EXPECT_THAT(state_of_node(R"("unschedulable": true)", R"(
                  "capacity": {"cpu": "8", "hugepages-2Mi": "2Gi", "nvidia.com/gpu": "8", "a.io/nic": "1"},
                  "allocatable": {"cpu": "7", "hugepages-2Mi": "1Gi", "nvidia.com/gpu": "6"})"),
              ElementsAre("1 a.io/nic lost", "2 GPUs lost", "Cordoned"));
}

TEST(NodeState, CountsDevicesThatPodsHoldAndTheNodeNoLongerOffers) {
  const auto with_capacity = [](const std::string& gpus) {
    return state_of_node("", R"("capacity": {"nvidia.com/gpu": ")" + gpus + R"("}, "allocatable": {})",
                         {{"nvidia.com/gpu", -3}, {"vcore", -1000}});
  };
  EXPECT_THAT(with_capacity("0"), ElementsAre("3 GPUs lost"));
  EXPECT_THAT(with_capacity("8"), ElementsAre("8 GPUs lost"));
}

}  // namespace
}  // namespace alicorn::codec
