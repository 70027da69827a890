// Objects as Kubernetes 1.35 and 1.36 have them, and as old clusters have left them, from the decoder to the engine.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <string_view>

#include "config/review/load_file.h"
#include "plan/cluster_text.h"
#include "plan/make_plan.h"
#include "plan/snapshot/read_snapshot.h"
#include "plan/snapshot/snapshot_writer.h"

namespace alicorn::plan {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;
using testing::SizeIs;

// The node of each pod that starts once its queue is opened.
std::map<std::string, std::string> placements(const std::string& objects) {
  const std::string closed = queue_file("{name: a, resources: {max: {vcore: 1m}}}, {name: b}");
  const Snapshot snapshot = read_snapshot(config_map_text(closed) + namespace_text() + objects).value();
  const auto opened =
      load_file(queue_file("{name: a}, {name: b}"), snapshot.configuration->sources, snapshot.configuration.get());
  std::map<std::string, std::string> nodes;
  for (const PodChange& change : make_plan(snapshot, opened.value().configuration).pods) {
    if (change.fate == Fate::Starts) nodes[change.pod->name] = change.node;
  }
  return nodes;
}

std::string node_with(std::string_view name, std::string_view labels, std::string_view status = "") {
  return fmt::format(
      "---\n{{kind: Node, metadata: {{name: {}, labels: {{{}}}}}, status: {{allocatable: {{cpu: 1, pods: 9}}, {}}}}}\n",
      name, labels, status);
}

TEST(NewerClusters, APodThatIsBeingShrunkAsAWholeKeepsItsRoom) {
  const std::string shrinking = R"(---
kind: Pod
metadata: {name: shrinking, namespace: team}
spec: {nodeName: n1, resources: {requests: {cpu: 2}}, containers: [{name: main}]}
status: {allocatedResources: {cpu: 2}, resources: {requests: {cpu: 6}}}
)";
  EXPECT_THAT(placements(node_text("n1", 10) + shrinking + Pods{"job", "root.a", 8}.text()), SizeIs(4));
}

TEST(NewerClusters, APodGoesOnlyWhereTheFeatureThatItNeedsIsDeclared) {
  const Pods restarting = {.application = "job",
                           .queue = "root.a",
                           .count = 2,
                           .spec = "initContainers: [{restartPolicyRules: [{action: RestartAllContainers}]}]"};
  EXPECT_THAT(placements(node_with("old", "") + node_with("other", "", "declaredFeatures: [Other]") +
                         node_with("recent", "", "declaredFeatures: [Other, RestartAllContainersOnContainerExits]") +
                         restarting.text()),
              ElementsAre(Pair("job-0", "recent")));
}

TEST(NewerClusters, ASnapshotKeepsTheFeaturesThatANodeDeclaresOrItsVersionImplies) {
  SnapshotWriter writer{Instant()};
  writer.add_page(*codec::kind_of("Node", ""), R"({"kind": "NodeList", "items": [{"metadata": {"name": "n1"},
      "status": {"declaredFeatures": ["RestartAllContainersOnContainerExits"],
                 "nodeInfo": {"kubeletVersion": "v1.35.2"}}}]})");
  const Snapshot kept = read_snapshot(std::move(writer).finish()).value();
  EXPECT_THAT(std::get<NodeSeen>(kept.objects.at(0)).spec->declared_features,
              ElementsAre("RestartAllContainersOnContainerExits", "UserNamespacesHostNetworkSupport"));
}

TEST(NewerClusters, AnOldInTreeVolumeReachesNodesThatHaveOnlyTheCurrentLabels) {
  const auto on_node = [](std::string_view labels, std::string_view source, std::string_view op = "In") {
    const Pods user = {
        .application = "job", .queue = "root.a", .spec = "volumes: [{persistentVolumeClaim: {claimName: data}}]"};
    return placements(node_with("n1", labels) + user.text() +
                      fmt::format(R"(---
kind: PersistentVolumeClaim
metadata: {{name: data, namespace: team, annotations: {{pv.kubernetes.io/bind-completed: "yes"}}}}
spec: {{volumeName: disk}}
---
kind: PersistentVolume
metadata: {{name: disk}}
spec:
  {}
  nodeAffinity: {{required: {{nodeSelectorTerms: [{{matchExpressions: [
    {{key: failure-domain.beta.kubernetes.io/zone, operator: {}, values: [a]}},
    {{key: failure-domain.beta.kubernetes.io/region, operator: In, values: [east]}}]}}]}}}}
)",
                                  source, op));
  };
  const std::string in_tree = "awsElasticBlockStore: {volumeID: v}";
  const std::string current = "topology.kubernetes.io/region: east, topology.kubernetes.io/zone: ";
  const std::string beta = "failure-domain.beta.kubernetes.io/region: east, failure-domain.beta.kubernetes.io/zone: ";
  EXPECT_THAT(on_node(current + "a", in_tree), ElementsAre(Key("job-0")));
  EXPECT_THAT(on_node(beta + "a", in_tree), ElementsAre(Key("job-0")));
  EXPECT_THAT(on_node(current + "b", in_tree), IsEmpty());
  EXPECT_THAT(on_node(beta + "b", in_tree), IsEmpty());
  EXPECT_THAT(on_node(current + "a", in_tree, "NotIn"), IsEmpty());
  EXPECT_THAT(on_node(current + "a", "csi: {driver: d, volumeHandle: v}"), IsEmpty());
}

}  // namespace
}  // namespace alicorn::plan
