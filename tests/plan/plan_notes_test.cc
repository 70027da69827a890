#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <chrono>
#include <string>
#include <vector>

#include "config/review/load_file.h"
#include "plan/cluster_text.h"
#include "plan/make_plan.h"
#include "plan/snapshot/read_snapshot.h"

namespace alicorn::plan {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kCordonedGpuNode = R"(---
{kind: Node, metadata: {name: gpu}, spec: {unschedulable: true},
 status: {allocatable: {cpu: 2, memory: 1Gi, pods: 110, nvidia.com/gpu: 4, example.com/fpga: 0}}}
)";

ChangePlan plan_from(const std::string& objects, const std::string& before, const std::string& after) {
  const Snapshot snapshot = read_snapshot(config_map_text(queue_file(before)) + namespace_text() + objects).value();
  return make_plan(snapshot, load_file(queue_file(after), snapshot.configuration->sources).value().configuration);
}

// The nodes have 10 cores in all.
std::vector<std::string> notes_on(const std::string& queues) {
  return plan_from(node_text("n1", 8) + kCordonedGpuNode, "", queues).notes;
}

TEST(PlanNotes, NameAResourceThatNoNodeHas) {
  EXPECT_THAT(notes_on("{name: a, resources: {max: {nvidia.com/gpu: 9, amd.com/gpu: 0, cpu: 1}}}"), IsEmpty());
  EXPECT_THAT(notes_on("{name: a, resources: {guaranteed: {nvidia.com/gpus: 1}}}, "
                       "{name: b, limits: [{users: [ann], maxresources: {nvidia.com/gpus: 1}}]}"),
              ElementsAre("No node has nvidia.com/gpus, for which the file sets an amount on root.a and 1 other queue. "
                          "Did you mean nvidia.com/gpu?"));
  EXPECT_THAT(notes_on("{name: a, parent: true, childtemplate: {resources: {max: {example.com/fpga: 1}}}}"),
              ElementsAre(HasSubstr("No node has example.com/fpga")));
}

TEST(PlanNotes, SayWhenTheGuaranteesExceedTheCluster) {
  const std::string nested =
      "{name: a, resources: {guaranteed: {vcore: 6}}, queues: [{name: x, resources: {guaranteed: {vcore: 5}}}]}, ";
  EXPECT_THAT(notes_on(nested + "{name: b, resources: {guaranteed: {vcore: 4}}}"), IsEmpty());
  EXPECT_THAT(notes_on(nested + "{name: b, queues: [{name: y, resources: {guaranteed: {vcore: 6250m}}}]}"),
              ElementsAre(HasSubstr("guaranteed 12.25 cores in all, but the nodes have 10 cores")));
  EXPECT_THAT(notes_on("{name: a, resources: {guaranteed: {memory: 1025Mi}}}"),
              ElementsAre(HasSubstr("guaranteed 1025Mi in all, but the nodes have 1Gi")));
}

TEST(PlanSummary, ALargeQueueHidesNoOther) {
  const ChangePlan plan =
      plan_from(node_text("n1", 100) + Pods{"a", "root.a", 31}.text() + Pods{"z", "root.z", 3}.text(),
                capped(1) + ", {name: z, resources: {max: {vcore: 1}}}", "{name: a}, {name: z}");
  EXPECT_THAT(plan.pods_by_queue(),
              ElementsAre(FieldsAre("root.a", Fate::Starts, 30, ResourceMap{{"pods", 30}, {"vcore", 30'000}}),
                          FieldsAre("root.z", Fate::Starts, 2, ResourceMap{{"pods", 2}, {"vcore", 2000}})));
  std::vector<std::string> queues;
  for (const PodChange* change : plan.some_pods(5)) queues.push_back(change->queue);
  EXPECT_THAT(queues, ElementsAre("root.a", "root.a", "root.a", "root.z", "root.z"));
  using namespace std::chrono_literals;
  EXPECT_EQ(plan.as_of, std::chrono::sys_days(2026y / 3 / 1) + 9h);
}

std::string verdict_on_snapshot(std::string_view right, std::string_view wrong) {
  constexpr const char* kText = R"({"kind": "List", "alicorn": {"version": 1, "takenAt": "2026-03-01T09:30:00Z"},
    "items": [{"apiVersion": "v1", "kind": "Pod",
               "metadata": {"name": "p", "namespace": "team", "creationTimestamp": "2026-03-01T09:00:00Z"},
               "status": {"conditions": [{"lastTransitionTime": "2026-03-01T09:01:00Z"}]}}]})";
  const auto snapshot = read_snapshot(absl::StrReplaceAll(kText, {{std::string(right), std::string(wrong)}}));
  return snapshot ? "read" : describe(snapshot.error(), "s");
}

TEST(UnreadableSnapshot, AKindIsRefusedIfItIsMissingOrMisspelt) {
  for (const char* kind : {R"("pod")", R"("Pods")", R"(" Pod")", R"("Pdo")"}) {
    EXPECT_THAT(verdict_on_snapshot(R"("Pod")", kind),
                HasSubstr(fmt::format("The object team/p has the kind {}, which cannot be read. Write Pod,", kind)));
  }
  for (const char* kind : {"7", R"("")", R"("?")"}) {
    EXPECT_THAT(verdict_on_snapshot(R"("Pod")", kind), HasSubstr("which cannot be read"));
  }
  EXPECT_THAT(verdict_on_snapshot(R"("kind": "Pod",)", ""), HasSubstr("The object team/p has no kind."));
  EXPECT_THAT(verdict_on_snapshot(R"("List")", R"("list")"), HasSubstr("such as List or PodList"));
  EXPECT_THAT(verdict_on_snapshot(R"("version": 1)", R"("version": "1")"),
              HasSubstr("version \"1\" is not a whole number"));
  EXPECT_EQ(verdict_on_snapshot(R"("Pod")", R"("Service")"), "read");
  EXPECT_EQ(verdict_on_snapshot(R"("v1", "kind": "Pod")", R"("example.com/v1", "kind": "Pods")"), "read");
}

TEST(UnreadableSnapshot, ATimeIsRefusedUnlessItIsAsKubernetesWritesIt) {
  EXPECT_THAT(verdict_on_snapshot("2026-03-01T09:30:00Z", "yesterday"),
              HasSubstr("The snapshot has the takenAt \"yesterday\", which cannot be read as a time."));
  EXPECT_THAT(verdict_on_snapshot("2026-03-01T09:00:00Z", "01/03/2026 09:00"),
              HasSubstr("The Pod team/p has the creationTimestamp \"01/03/2026 09:00\""));
  EXPECT_THAT(verdict_on_snapshot(R"("2026-03-01T09:01:00Z")", "1772355660"),
              HasSubstr("lastTransitionTime 1772355660"));
  EXPECT_EQ(verdict_on_snapshot("2026-03-01T09:00:00Z", "2026-03-01 10:00:00.5+01:00"), "read");
  EXPECT_EQ(verdict_on_snapshot(R"("2026-03-01T09:00:00Z")", "null"), "read");
  EXPECT_EQ(verdict_on_snapshot("2026-03-01T09:01:00Z", "9999-01-01T00:00:00Z"), "read");
}

}  // namespace
}  // namespace alicorn::plan
