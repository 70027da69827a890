#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "plan/cluster_text.h"
#include "plan/snapshot/read_snapshot.h"
#include "plan/snapshot/snapshot_writer.h"

namespace alicorn::plan {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> names_in(const std::string& text) {
  const auto snapshot = read_snapshot(text);
  if (!snapshot) return {describe(snapshot.error(), "s")};
  std::vector<std::string> names;
  for (const Fact& object : snapshot->objects) {
    if (const auto* node = std::get_if<NodeSeen>(&object)) names.push_back(node->spec->name);
    if (const auto* pod = std::get_if<PodSeen>(&object)) names.push_back(pod->spec->name);
  }
  return names;
}

std::string fault_of(const std::string& text, const SnapshotOptions& options = {}) {
  const auto snapshot = read_snapshot(text, options);
  return snapshot ? "" : describe(snapshot.error(), "s");
}

constexpr const char* kKubectlYaml = R"(apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: n1
kind: List
apiVersion: v1
data: {}
kind: ConfigMap
metadata:
  name: kube-root-ca.crt
apiVersion: v1
items:
- kind: Node
  metadata:
    name: "2"
kind: List
)";

constexpr const char* kKubectlJson = R"({"kind": "NodeList", "items": [{"metadata": {"name": "n1"}}]}
{"kind": "List", "items": [{"kind": "ConfigMap", "metadata": {"name": "x", "labels": {"a": "\ud83e\udd84"}}},
  {"kind": "Secret"}, {"kind": "Node", "metadata": {"name": "2"}}]})";

TEST(Snapshot, TakesOutputsThatWereJoinedHoweverTheyWereSaved) {
  for (const std::string text : {kKubectlYaml, kKubectlJson}) {
    EXPECT_THAT(names_in(text), ElementsAre("n1", "2"));
    EXPECT_THAT(names_in("\xEF\xBB\xBF" + text + "\r\n\r\n"), ElementsAre("n1", "2"));
  }
  std::string wide = "\xFF\xFE";
  for (const char letter : std::string(kKubectlYaml)) wide += {letter, '\0'};
  EXPECT_THAT(names_in(wide), ElementsAre("n1", "2"));
}

TEST(Snapshot, LeavesOutPodsThatHaveEndedOrAreListedTwice) {
  const std::string job = Pods{"job", "root.a"}.text();
  EXPECT_THAT(
      names_in(config_map_text("") + node_text("n1", 1) + job + job + Pods{"done"}.text() + "status: {phase: Failed}"),
      ElementsAre("n1", "job-0"));
}

TEST(Snapshot, AFaultIsNamedWithItsLine) {
  EXPECT_THAT(fault_of("{\"kind\": \"List\",\n\"items\": [\n{\"kind\": \"No"),
              AllOf(HasSubstr("s:3:"), HasSubstr("cut short")));
  EXPECT_THAT(fault_of("a: &x 1\nb: *x"), HasSubstr("s:2: A snapshot cannot have aliases."));
  EXPECT_THAT(fault_of("NAME   STATUS\nn1     Ready"), HasSubstr("s:1: This is text"));
  EXPECT_THAT(fault_of("? [a]\n: b"), HasSubstr("s:1: This key is not text."));
  EXPECT_THAT(fault_of(std::string(100'000, '[')), HasSubstr("nested over 200 deep"));
}

TEST(Snapshot, OneThatLacksWhatAPlanNeedsIsRefused) {
  EXPECT_THAT(fault_of(""), HasSubstr("no nodes"));
  EXPECT_THAT(fault_of(queue_file("")), HasSubstr("no nodes"));
  EXPECT_THAT(fault_of(node_text("n1", 1)), HasSubstr("--current FILE"));
  EXPECT_EQ(fault_of(node_text("n1", 1), {.current = queue_file("")}), "");
  EXPECT_THAT(fault_of(node_text("n1", 1), {.current = "partitions: 1"}), HasSubstr("--current is not valid"));
  EXPECT_THAT(fault_of(node_text("n1", 1) + config_map_text("partitions: 1")), HasSubstr("kept an earlier"));
  EXPECT_THAT(fault_of("kind: Pod"), HasSubstr("A Pod has no metadata.name."));
  EXPECT_THAT(fault_of("{kind: List, alicorn: {version: 3}}"), HasSubstr("format version 3"));
}

TEST(Snapshot, ATenantsConfigMapIsNotTakenForTheSchedulers) {
  const std::string ours = queue_file("{name: a}");
  const std::string tenant = node_text("n1", 1) + config_map_text("partitions: 1", "aaa");
  EXPECT_EQ(read_snapshot(tenant + config_map_text(ours)).value().configuration->queues->text, ours);
  const std::string elsewhere = tenant + config_map_text(ours, "ops");
  EXPECT_THAT(fault_of(elsewhere), AllOf(HasSubstr("in aaa, ops."), HasSubstr("--scheduler-namespace")));
  EXPECT_EQ(fault_of(elsewhere, {.scheduler_namespace = "ops"}), "");
  EXPECT_THAT(fault_of(elsewhere, {.scheduler_namespace = "opps"}), HasSubstr("and not in opps"));
}

TEST(Snapshot, SaysWhatItHadToAssume) {
  EXPECT_THAT(read_snapshot(node_text("n1", 1) + config_map_text("", "ops")).value().notes,
              ElementsAre(HasSubstr("in \"ops\"")));
  const Pods with_claim = {.application = "job", .spec = "volumes: [{persistentVolumeClaim: {claimName: c}}]"};
  EXPECT_THAT(read_snapshot(kKubectlYaml + with_claim.text()).value().notes,
              ElementsAre(HasSubstr("default queues"), HasSubstr("namespace \"team\""), HasSubstr("no volume claims")));
}

TEST(Snapshot, SaysThatItLacksDevices) {
  const Pods with_claim = {.application = "job", .spec = "resourceClaims: [{name: gpu, resourceClaimName: c}]"};
  const std::string text = config_map_text("") + node_text("n1", 1) + namespace_text() + with_claim.text();
  EXPECT_THAT(read_snapshot(text).value().notes, ElementsAre(HasSubstr("has no ResourceClaim")));
}

// Before devices were scheduled, a snapshot kept only the name of each entry.
TEST(Snapshot, APodWhoseClaimsWereLeftOutStaysPending) {
  const Pods with_claim = {.application = "job", .spec = "resourceClaims: [{name: gpu}]"};
  const Snapshot snapshot = read_snapshot(with_claim.text() + "---\n{kind: List, alicorn: {version: 2}}").value();
  EXPECT_THAT(*std::get<PodSeen>(snapshot.objects.at(0)).spec->unsupported, HasSubstr("resourceClaims"));
}

// What a release has written must always be read.
TEST(Snapshot, ReadsVersion1) {
  const Snapshot snapshot =
      read_snapshot(
          R"({"apiVersion":"v1","kind":"List","alicorn":{"version":1,"takenAt":"1970-01-01T00:01:00Z"},"items":[
{"apiVersion":"v1","kind":"Node","metadata":{"name":"n1"},"status":{"allocatable":{"cpu":"4"}}}
]})")
          .value();
  EXPECT_EQ(snapshot.now, Instant(std::chrono::minutes(1)));
  EXPECT_EQ(std::get<NodeSeen>(snapshot.objects.at(0)).spec->capacity, (ResourceMap{{"vcore", 4000}}));
}

constexpr const char* kBusyPodList = R"({"kind": "PodList", "metadata": {"continue": "next"}, "items": [{
"metadata": {"name": "p", "namespace": "team", "uid": "u", "creationTimestamp": "2026-03-01T09:00:00Z",
  "labels": {"applicationId": "job"}, "managedFields": [{"manager": "SECRET"}],
  "ownerReferences": [{"kind": "StatefulSet", "name": "SECRET", "uid": "o"}],
  "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "SECRET", "yunikorn.apache.org/queue": "root.a",
    "yunikorn.apache.org/user.info": "{\"user\": \"ann\"}", "yunikorn.apache.org/allow-preemption": "false"}},
"spec": {"schedulerName": "yunikorn", "priority": 7, "priorityClassName": "high", "preemptionPolicy": "Never",
  "terminationGracePeriodSeconds": 5, "overhead": {"cpu": "10m"}, "nodeSelector": {"zone": "a"}, "aNewField": "SECRET",
  "hostNetwork": true, "hostUsers": false, "resources": {"requests": {"memory": "1", "hugepages-2Mi": "1"}},
  "schedulingGates": [{"name": "g"}], 
  "resourceClaims": [{"name": "gpu", "resourceClaimName": "c"}, {"name": "nic", "resourceClaimTemplateName": "t"}],
  "tolerations": [{"key": "gpu", "operator": "Exists"}], "imagePullSecrets": [{"name": "pull"}],
  "topologySpreadConstraints": [{"topologyKey": "zone", "maxSkew": 1, "labelSelector": {"matchLabels": {"a": "b"}}}],
  "affinity": {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "podAffinityTerm": {}}],
    "requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone", "labelSelector": {}}]}},
  "initContainers": [{"name": "side", "restartPolicy": "Always", "resources": {"requests": {"cpu": "1"}}}],
  "containers": [{"restartPolicyRules": [{"action": "RestartAllContainers"}]},
    {"name": "main", "image": "SECRET", "args": ["SECRET"], "env": [{"name": "KEY", "value": "SECRET"}],
    "ports": [{"hostPort": 80, "protocol": "UDP", "name": "SECRET"}], "resources": {"requests": {"cpu": "2"}}}],
  "volumes": [{"name": "a", "persistentVolumeClaim": {"claimName": "c"}}, {"name": "b", "secret": {"secretName": "SECRET"}},
    {"name": "e", "ephemeral": {"volumeClaimTemplate": {"SECRET": 1}}}, {"name": "d", "csi": {"volumeAttributes": {"k": "SECRET"}}},
    {"name": "r", "rbd": {"monitors": ["m"], "image": "i", "keyring": "SECRET"}}]},
"status": {"phase": "Pending", "podIP": "SECRET", "conditions": [{"type": "PodScheduled", "status": "False", "message": "SECRET"}],
  "resourceClaimStatuses": [{"name": "nic", "resourceClaimName": "p-nic"}],
  "extendedResourceClaimStatus": {"resourceClaimName": "p-e", "requestMappings": [{"requestName": "SECRET"}]},
  "allocatedResources": {"memory": "2"}, "resources": {"requests": {"hugepages-2Mi": "3"}},
  "containerStatuses": [{"name": "main", "allocatedResources": {"cpu": "3"}, "state": {"terminated": {"message": "SECRET"}}}]}},
{"metadata": {"name": "SECRET"}, "spec": {"schedulerName": "another"}}]})";

TEST(SnapshotWriter, KeepsAllThatSchedulingReadsAndNothingElse) {
  SnapshotWriter writer{Instant()};
  EXPECT_EQ(writer.add_page(*codec::kind_of("Pod", ""), kBusyPodList), "next");
  EXPECT_EQ(
      writer.add_config_maps(
          R"({"kind": "ConfigMapList", "items": [{"metadata": {"name": "yunikorn-configs", "namespace": "yunikorn"},
    "data": {"queues.yaml": "", "service.clusterId": "east", "alicorn.deviceClasses": "gpu=a.io/gpu",
      "ldap.yaml": "SECRET", "password": "SECRET"}},
    {"metadata": {"name": "yunikorn-configs", "namespace": "tenant"}, "data": {"queues.yaml": "SECRET"}}]})"),
      "");
  const std::string written = std::move(writer).finish();
  EXPECT_THAT(written, Not(HasSubstr("SECRET")));

  const Snapshot kept = read_snapshot(written).value();
  const Snapshot whole = read_snapshot(std::string(kBusyPodList) + kKubectlJson).value();
  const auto essentials = [](const Snapshot& snapshot) {
    const PodSpec& pod = *std::get<PodSeen>(snapshot.objects.at(0)).spec;
    const Membership& membership = pod.membership;
    return std::tie(pod.uid, pod.created, pod.labels, pod.owner, pod.requests, pod.priority, pod.priority_class,
                    pod.may_preempt, pod.allows_preemption, pod.node_filter, pod.peer_rules, pod.volumes, pod.devices,
                    pod.preferences, pod.unsupported, pod.gates, pod.grace_period, membership.queue, membership.user,
                    membership.tags);
  };
  EXPECT_TRUE(essentials(kept) == essentials(whole));
  EXPECT_EQ(kept.configuration->settings.cluster_id, "east");
  EXPECT_EQ(kept.configuration->settings.device_classes, (StringMap{{"gpu", "a.io/gpu"}}));
}

TEST(SnapshotWriter, KeepsTheQueueFileThatThePolicyGroupNames) {
  SnapshotWriter writer{Instant()};
  writer.add_config_maps(R"({"kind": "ConfigMapList", "items": [
    {"metadata": {"name": "yunikorn-defaults"}, "data": {"queues.yaml": "unread", "gold.yaml": "# read"}},
    {"metadata": {"name": "yunikorn-configs"}, "data": {"service.policyGroup": "gold"}}]})");
  EXPECT_THAT(std::move(writer).finish(), AllOf(HasSubstr("# read"), Not(HasSubstr("unread"))));
}

TEST(SnapshotWriter, TakesAClaimWhoseParametersAreNestedAsDeepAsTheyCanBe) {
  const std::string parameters = std::string(5000, '[') + std::string(5000, ']');
  SnapshotWriter writer{Instant()};
  EXPECT_EQ(writer.add_page(*codec::kind_of("ResourceClaim", ""),
                            R"({"kind": "List", "items": [{"metadata": {"name": "c"},
                                "spec": {"devices": {"config": [{"opaque": {"parameters": )" +
                                parameters + "}}]}}}]}"),
            "");
  EXPECT_THAT(read_snapshot(std::move(writer).finish()).value().objects,
              ElementsAre(testing::VariantWith<DeviceObjectSeen>(testing::_)));
}

TEST(SnapshotWriter, RefusesWhatIsNoList) {
  SnapshotWriter writer{Instant()};
  EXPECT_EQ(writer.add_config_maps("<html>"), std::nullopt);
  EXPECT_EQ(writer.add_config_maps("{}"), std::nullopt);
  EXPECT_THAT(names_in(std::move(writer).finish()), IsEmpty());
}

}  // namespace
}  // namespace alicorn::plan
