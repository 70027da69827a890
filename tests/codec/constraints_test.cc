#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "codec/objects.h"

namespace alicorn::codec {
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
  EXPECT_EQ(decoded({.spec = node_terms("")}).node_filter->affinity, std::vector<NodeSelectorTerm>());
  EXPECT_EQ(decoded({.spec = R"("affinity": {"nodeAffinity": {}})"}).node_filter->affinity, std::nullopt);
}

TEST(NodeFilter, KeepsOnlyTolerationsThatCanMatchATaint) {
  const PodSpec pod = decoded({.spec = R"("tolerations": [
      {"operator": "Exists"},
      {"key": "a", "effect": "NoSchedule"},
      {"key": "b", "operator": "Equal", "value": "1", "effect": "NoExecute", "tolerationSeconds": 5},
      {"key": "c", "operator": "Exists", "effect": "PreferNoSchedule"},
      {"key": "d", "operator": "Gt", "value": "1"}])"});
  EXPECT_THAT(pod.node_filter->tolerations,
              ElementsAre(Toleration{}, Toleration{.key = "a", .value = "", .effect = TaintEffect::NoSchedule},
                          Toleration{.key = "b", .value = "1", .effect = TaintEffect::NoExecute},
                          Toleration{.key = "c", .effect = TaintEffect::PreferNoSchedule}));
}

TEST(NodeFilter, NamesTheFeaturesThatThePodNeeds) {
  const auto needs = [](const std::string& spec) { return decoded({.spec = spec}).node_filter->features; };
  const std::string rules =
      R"([{}, {"restartPolicyRules": [{"action": "Restart"}, {"action": "RestartAllContainers"}]}])";
  EXPECT_THAT(needs(R"("containers": )" + rules), ElementsAre("RestartAllContainersOnContainerExits"));
  EXPECT_THAT(needs(R"("initContainers": )" + rules), ElementsAre("RestartAllContainersOnContainerExits"));
  EXPECT_THAT(needs(R"("hostNetwork": true, "hostUsers": false)"), ElementsAre("UserNamespacesHostNetworkSupport"));
  for (const std::string spec :
       {R"("containers": [{"restartPolicyRules": [{"action": "Restart"}]}])", R"("hostNetwork": true)",
        R"("hostNetwork": true, "hostUsers": true)", R"("hostUsers": false)"}) {
    EXPECT_THAT(needs(spec), testing::IsEmpty()) << spec;
  }
}

TEST(NodeFilter, OnlyADaemonSetsPodHasARequiredNode) {
  const auto required_node = [](const std::string& owner, const std::string& spec) {
    return decoded({.metadata = R"("ownerReferences": [{"kind": )" + json_string(owner) + "}]", .spec = spec})
        .node_filter->required_node;
  };
  EXPECT_EQ(required_node("DaemonSet", node_terms(name_term("In", "n1") + "," + name_term("In", "n2"))), "n2");
  EXPECT_EQ(required_node("DaemonSet", R"("nodeName": "n1", )" + node_terms(name_term("In", "n1"))), "n1");
  EXPECT_EQ(required_node("DaemonSet", node_terms(name_term("NotIn", "n1"))), "");
  EXPECT_EQ(required_node("DaemonSet", ""), "");
  EXPECT_EQ(required_node("Job", node_terms(name_term("In", "n1"))), "");
}

TEST(Unsupported, NamesAResourceClaimOfAnUnknownKind) {
  EXPECT_THAT(*decoded({.spec = R"("resourceClaims": [{"name": "gpu"}])"}).unsupported,
              HasSubstr("\"gpu\" of the pod's resourceClaims has neither"));
}

TEST(Unsupported, RefusesMoreTermsThanCanBeCheckedCheaply) {
  std::string terms = "{}";
  for (int i = 1; i < 64; ++i) terms += ",{}";
  EXPECT_EQ(decoded({.spec = required("podAffinity", "[" + terms + "]")}).unsupported, "");
  EXPECT_THAT(*decoded({.spec = required("podAffinity", "[{}," + terms + "]")}).unsupported, HasSubstr("more than 64"));
}

TEST(PeerRules, HostPortsAreThoseOfContainersAndSidecarsOfAnyScheduler) {
  const PodSpec pod = decoded({.spec = R"("nodeName": "n1",
      "containers": [{"ports": [{"containerPort": 1}, {"hostPort": 80, "hostIP": "0.0.0.0"}]}],
      "initContainers": [{"restartPolicy": "Always", "ports": [{"hostPort": 53, "protocol": "UDP", "hostIP": "::"}]}])",
                               .scheduler = "other"});
  EXPECT_EQ(pod.peer_rules->host_ports,
            (std::vector<HostPort>{{.port = 80}, {.port = 53, .protocol = "UDP", .address = "::"}}));
}

TEST(PeerRules, ATermIsAboutItsOwnNamespaceUnlessItNamesOrSelectsOthers) {
  const auto terms =
      decoded({.spec = required("podAntiAffinity", R"([{"labelSelector": {}}, {"namespaceSelector": {}}])")})
          .peer_rules->anti_affinity;
  EXPECT_EQ(terms.at(0).selector, (PodSelector{.namespaces = {"team"}}));
  EXPECT_EQ(terms.at(1).selector, (PodSelector{.labels = matching_nothing(), .namespace_labels = {}}));
}

TEST(PeerRules, SpreadAddsThePodsOwnValuesForMatchLabelKeys) {
  const PodSpec pod = decoded({.metadata = R"("labels": {"rev": "7"})", .spec = R"("topologySpreadConstraints": [
      {"labelSelector": {}, "matchLabelKeys": ["rev", "absent"]}, {"labelSelector": {}}])"});
  EXPECT_EQ(pod.peer_rules->spread.at(0).selector.labels, (LabelSelector{{.key = "rev", .values = {"7"}}}));
  EXPECT_EQ(pod.peer_rules->spread.at(1).selector.labels, matching_nothing());
}

TEST(Volumes, ClaimsCountOnceAndOldKindsOfDiskCountUnderTheirCsiDriver) {
  const VolumeNeeds needs = decoded({.spec = R"("volumes": [{"name": "scratch", "ephemeral": {}},
      {"persistentVolumeClaim": {"claimName": "c"}}, {"persistentVolumeClaim": {"claimName": "c"}},
      {"gcePersistentDisk": {"pdName": "d", "readOnly": true}}])"})
                                .volumes;
  EXPECT_EQ(needs, (VolumeNeeds{.claims = {{.key = "team/c"}, {.key = "team/p-scratch", .owner_uid = "u-1"}},
                                .disks = {{.identity = "gce d", .shareable = true}},
                                .inline_attachments = {{.driver = "pd.csi.storage.gke.io", .handle = "d"}}}));
}

TEST(Unsupported, LetsPreferencesAndHarmlessVolumesPass) {
  const PodSpec pod = decoded({.spec = R"(
      "containers": [{"ports": [{"containerPort": 80}]}],
      "initContainers": [{"ports": [{"hostPort": 80}]}],
      "affinity": {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{}]}},
      "topologySpreadConstraints": [{"whenUnsatisfiable": "ScheduleAnyway"}],
      "volumes": [{"emptyDir": {}}, {"projected": {}}, {"csi": {}}, {"nfs": {}}, {"hostPath": {}}])"});
  EXPECT_EQ(pod.unsupported, "");
  EXPECT_EQ(pod.peer_rules, PeerRulesSpec());
  EXPECT_EQ(pod.volumes, VolumeNeeds());
}

TEST(Unsupported, DoesNotConcernABoundPod) {
  EXPECT_EQ(decoded({.spec = R"("nodeName": "n1", "resourceClaims": [{}])"}).unsupported, "");
}

}  // namespace
}  // namespace alicorn::codec
