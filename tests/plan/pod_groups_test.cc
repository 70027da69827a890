#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <simdjson.h>

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "config/review/load_file.h"
#include "plan/cluster_text.h"
#include "plan/make_plan.h"
#include "plan/snapshot/read_snapshot.h"
#include "plan/snapshot/snapshot_writer.h"

namespace alicorn::plan {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kGroupOfFour = R"(---
{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: job, namespace: team}, spec: {minMember: 4}}
)";

std::string members(const std::string& node = "") {
  return Pods{"job", "root.a", 4, node, "scheduling.k8s.io/group-name: job"}.text();
}

std::string cluster(const std::string& queues) {
  return config_map_text(queue_file(queues)) + node_text("n1", 4) + namespace_text();
}

std::vector<std::string> pods_with(Fate fate, const std::string& text, const std::string& new_queues) {
  const Snapshot snapshot = read_snapshot(text).value();
  const auto proposed =
      load_file(queue_file(new_queues), snapshot.configuration->sources, snapshot.configuration.get());
  std::vector<std::string> names;
  for (const PodChange& change : make_plan(snapshot, proposed.value().configuration).pods) {
    if (change.fate == fate) names.push_back(change.pod->name);
  }
  return names;
}

TEST(PlanOfGroups, ARaisedQuotaStartsAGroupOnlyWhole) {
  const std::string text = cluster(capped(2)) + kGroupOfFour + members();
  EXPECT_THAT(pods_with(Fate::Starts, text, capped(3)), IsEmpty());
  EXPECT_THAT(pods_with(Fate::Starts, text, capped(4)), ElementsAre("job-0", "job-1", "job-2", "job-3"));
}

TEST(PlanOfGroups, AGuaranteeOfOneCoreCostsAWholeGroup) {
  const std::string text =
      cluster("{name: a}, {name: b}") + kGroupOfFour + members("n1") + Pods{"new", "root.b"}.text();
  EXPECT_THAT(pods_with(Fate::Preempted, text, "{name: a}, {name: b, resources: {guaranteed: {vcore: 1}}}"),
              ElementsAre("job-0", "job-1", "job-2", "job-3"));
}

TEST(PlanOfGroups, Version1HasNoGroupsSoItsPodsAreSingleAsTheyWere) {
  const std::string text = "{kind: List, alicorn: {version: 1}}\n" + cluster(capped(2)) + members();
  EXPECT_THAT(pods_with(Fate::Starts, text, capped(3)), ElementsAre("job-2"));
}

TEST(PlanOfGroups, KubectlsOutputWithoutPodGroupsIsNoted) {
  const auto is_noted = Contains(HasSubstr("no PodGroups"));
  EXPECT_THAT(read_snapshot(cluster("") + members()).value().notes, is_noted);
  EXPECT_THAT(read_snapshot(cluster("") + kGroupOfFour + members()).value().notes, Not(is_noted));
}

TEST(PlanOfGroups, AMalformedGroupIsNoted) {
  const std::string group = R"(---
{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: job, namespace: team}, spec: {minMember: "4"}})";
  EXPECT_THAT(read_snapshot(cluster("") + group).value().notes,
              ElementsAre(HasSubstr("spec.minMember is not a count")));
}

TEST(SnapshotOfGroups, KeepsBothKindsTheirJobsAndThePodsOfEveryServedName) {
  constexpr const char* kGroups =
      R"({"kind": "List", "items": [{"metadata": {"name": "job", "namespace": "team", "uid": "g"},
      "spec": {"minMember": 2, "minResources": {"cpu": 3}, "queue": "a", "minTaskMember": {"ps": 1}, "other": "SECRET",
        "networkTopology": {"highestTierName": "block"},
        "subGroupPolicy": [{"matchLabelKeys": ["r"], "labelSelector": {"matchLabels": {"a": "b"}}, "networkTopology": {}}]},
      "status": {"phase": "Inqueue", "conditions": [{"message": "SECRET"}]}}]})";
  SnapshotWriter writer{Instant()};
  writer.add_page(*codec::kind_of("Node", "v1"), R"({"kind": "List", "items": [{"metadata": {"name": "n1"}}]})");
  writer.add_page(*codec::kind_of("PodGroup", "scheduling.x-k8s.io/v1alpha1"), kGroups);
  writer.add_page(*codec::kind_of("PodGroup", "scheduling.volcano.sh/v1beta1"), kGroups);
  writer.add_page(*codec::kind_of("Job", "batch/v1"), R"({"kind": "List", "items": [{"metadata": {"name": "SECRET"}},
      {"metadata": {"name": "j", "namespace": "team"}, "spec": {"parallelism": 2, "template": {
        "metadata": {"labels": {"scheduling.x-k8s.io/pod-group": "job"}, "annotations": {"key": "SECRET"}},
        "spec": {"containers": [{"image": "SECRET"}]}}}}]})");
  writer.add_page(*codec::kind_of("Pod", "v1"), R"({"kind": "List", "items": [
      {"metadata": {"name": "SECRET"}, "spec": {"schedulerName": "another"}},
      {"metadata": {"name": "p", "namespace": "team", "annotations": {"scheduling.k8s.io/group-name": "job",
        "volcano.sh/task-spec": "ps", "kueue.x-k8s.io/podset-required-topology": "rack"}},
       "spec": {"schedulerName": "volcano"}}]})");
  writer.add_config_maps(
      R"({"kind": "List", "items": [{"metadata": {"name": "yunikorn-configs", "namespace": "yunikorn"},
      "data": {"alicorn.schedulerNames": "yunikorn,volcano"}}]})");
  const std::string written = std::move(writer).finish();
  EXPECT_THAT(written, Not(HasSubstr("SECRET")));

  const std::vector<Fact> objects = read_snapshot(written).value().objects;
  ASSERT_EQ(objects.size(), 6);  // The last is the namespace, which the reader has to assume.
  simdjson::dom::parser parser;
  const simdjson::dom::element group = parser.parse(std::string(kGroups))["items"].at(0).value();
  EXPECT_EQ(*std::get<PodGroupSeen>(objects[1]).spec, codec::decode_pod_group(PodGroupApi::Coscheduling, group));
  EXPECT_EQ(*std::get<PodGroupSeen>(objects[2]).spec, codec::decode_pod_group(PodGroupApi::Volcano, group));
  EXPECT_EQ(std::get<JobSeen>(objects[3]).spec->wanted, 2);
  const Membership& membership = std::get<PodSeen>(objects[4]).spec->membership;
  EXPECT_EQ(membership.pod_group.value().role, "ps");
  EXPECT_EQ(membership.topology->required.label, "rack");
}

}  // namespace
}  // namespace alicorn::plan
