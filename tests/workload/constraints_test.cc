#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "workload/objects.h"

namespace alicorn::workload {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string required(const std::string& kind, const std::string& value) {
  return R"("affinity": {)" + json_string(kind) + R"(: {"requiredDuringSchedulingIgnoredDuringExecution": )" + value +
         "}}";
}

std::string node_terms(const std::string& terms) {
  return required("nodeAffinity", R"({"nodeSelectorTerms": [)" + terms + "]}");
}

std::string name_term(const std::string& op, const std::string& node) {
  return R"({"matchFields": [{"key": "metadata.name", "operator": )" + json_string(op) + R"(, "values": [)" +
         json_string(node) + "]}]}";
}

TEST(NodeFilter, ReadsSelectorAndAffinity) {
  const std::string expressions = R"({"matchExpressions": [
      {"key": "a", "operator": "In", "values": ["1", "2"]}, {"key": "b", "operator": "Exists"},
      {"key": "c", "operator": "DoesNotExist"}, {"key": "d", "operator": "Gt", "values": ["3"]},
      {"key": "e", "operator": "Lt", "values": ["4"]}, {"key": "f", "operator": "Near"}]})";
  const NodeFilterSpec filter =
      decoded({.spec = R"("nodeSelector": {"pool": "a"}, )" + node_terms(expressions + "," + name_term("NotIn", "n1"))})
          .node_filter;
  EXPECT_EQ(filter.selector, (StringMap{{"pool", "a"}}));
  const std::vector<NodeSelectorTerm> expected = {
      {.labels = {{.key = "a", .op = Operator::In, .values = {"1", "2"}},
                  {.key = "b", .op = Operator::Exists},
                  {.key = "c", .op = Operator::DoesNotExist},
                  {.key = "d", .op = Operator::Gt, .values = {"3"}},
                  {.key = "e", .op = Operator::Lt, .values = {"4"}},
                  {.key = "f", .op = Operator::Unknown}}},
      {.fields = {{.key = "metadata.name", .op = Operator::NotIn, .values = {"n1"}}}}};
  EXPECT_EQ(filter.affinity, expected);
}

TEST(NodeFilter, AnAffinityWithoutTermsIsNotTheSameAsNone) {
  EXPECT_EQ(decoded({.spec = node_terms("")}).node_filter.affinity, std::vector<NodeSelectorTerm>());
  EXPECT_EQ(decoded({.spec = R"("affinity": {"nodeAffinity": {}})"}).node_filter.affinity, std::nullopt);
}

TEST(NodeFilter, KeepsOnlyTolerationsThatCanOpenANode) {
  const PodSpec pod = decoded({.spec = R"("tolerations": [
      {"operator": "Exists"},
      {"key": "a", "effect": "NoSchedule"},
      {"key": "b", "operator": "Equal", "value": "1", "effect": "NoExecute", "tolerationSeconds": 5},
      {"key": "c", "operator": "Exists", "effect": "PreferNoSchedule"},
      {"key": "d", "operator": "Gt", "value": "1"}])"});
  EXPECT_THAT(pod.node_filter.tolerations,
              ElementsAre(Toleration{}, Toleration{.key = "a", .value = "", .effect = TaintEffect::NoSchedule},
                          Toleration{.key = "b", .value = "1", .effect = TaintEffect::NoExecute}));
}

TEST(NodeFilter, OnlyADaemonSetsPodHasARequiredNode) {
  const auto required_node = [](const std::string& owner, const std::string& spec) {
    return decoded({.metadata = R"("ownerReferences": [{"kind": )" + json_string(owner) + "}]", .spec = spec})
        .node_filter.required_node;
  };
  EXPECT_EQ(required_node("DaemonSet", node_terms(name_term("In", "n1") + "," + name_term("In", "n2"))), "n2");
  EXPECT_EQ(required_node("DaemonSet", R"("nodeName": "n1", )" + node_terms(name_term("In", "n1"))), "n1");
  EXPECT_EQ(required_node("DaemonSet", node_terms(name_term("NotIn", "n1"))), "");
  EXPECT_EQ(required_node("DaemonSet", ""), "");
  EXPECT_EQ(required_node("Job", node_terms(name_term("In", "n1"))), "");
}

TEST(Unsupported, NamesEachHardConstraintThatIsNotEvaluated) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"("containers": [{}, {"ports": [{"containerPort": 1}, {"hostPort": 80}]}])", "host ports"},
      {R"("initContainers": [{"restartPolicy": "Always", "ports": [{"hostPort": 80}]}])", "host ports"},
      {required("podAffinity", "[{}]"), "required pod affinity"},
      {required("podAntiAffinity", "[{}]"), "required pod anti-affinity"},
      {R"("topologySpreadConstraints": [{"whenUnsatisfiable": "DoNotSchedule"}])", "topology spread"},
      {R"("volumes": [{"persistentVolumeClaim": {"claimName": "c"}}])", "persistent volume claims"},
      {R"("volumes": [{"ephemeral": {}}])", "persistent volume claims"},
      {R"("volumes": [{"awsElasticBlockStore": {}}])", "inline disks"},
      {R"("volumes": [{"gcePersistentDisk": {}}])", "inline disks"},
      {R"("volumes": [{"iscsi": {}}])", "inline disks"},
      {R"("volumes": [{"rbd": {}}], "resourceClaims": [{"name": "gpu"}])", "inline disks and resourceClaims"},
  };
  for (const auto& [spec, named] : cases) EXPECT_THAT(decoded({.spec = spec}).unsupported, HasSubstr("uses " + named));
}

TEST(Unsupported, LetsPreferencesAndHarmlessVolumesPass) {
  const PodSpec pod = decoded({.spec = R"(
      "containers": [{"ports": [{"containerPort": 80}]}],
      "initContainers": [{"ports": [{"hostPort": 80}]}],
      "affinity": {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{}]}},
      "topologySpreadConstraints": [{"whenUnsatisfiable": "ScheduleAnyway"}],
      "volumes": [{"emptyDir": {}}, {"projected": {}}, {"csi": {}}, {"nfs": {}}, {"hostPath": {}}])"});
  EXPECT_EQ(pod.unsupported, "");
}

TEST(Unsupported, DoesNotConcernABoundPod) {
  EXPECT_EQ(decoded({.spec = R"("nodeName": "n1", "resourceClaims": [{}])"}).unsupported, "");
}

}  // namespace
}  // namespace alicorn::workload
