#include <fmt/core.h>
#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <memory>
#include <string>
#include <variant>

#include "codec/encode.h"
#include "codec/objects.h"

namespace alicorn::codec {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

constexpr const char* kLinked = R"("scheduling.x-k8s.io/pod-group": "job")";

TestPod pod_with(const std::string& labels, const std::string& annotations = "") {
  return {.metadata = fmt::format(R"("labels": {{{}}}, "annotations": {{{}}})", labels, annotations)};
}

PodSpec member_with(const std::string& labels, const std::string& annotations = "") {
  return decoded(pod_with(labels.empty() ? kLinked : fmt::format("{}, {}", kLinked, labels), annotations));
}

PodGroupLink link_with(const std::string& labels, const std::string& annotations = "") {
  return member_with(labels, annotations).membership->pod_group.value();
}

PodGroupSpec group_of(const std::string& spec, PodGroupApi api = PodGroupApi::Volcano) {
  return decode_text(R"({"metadata": {"name": "job", "namespace": "team", "uid": "g-1"}, "spec": {)" + spec + "}}",
                     [api](const auto& object) { return decode_pod_group(api, object); });
}

TEST(GroupLink, EachApiHasItsKeyAndTheGroupIsTheApplication) {
  const auto key_of = [](const std::string& labels, const std::string& annotations) {
    return group_key_of(decoded(pod_with(labels + R"("applicationId": "shared")", annotations)));
  };
  const std::string count = R"("kueue.x-k8s.io/pod-group-total-count": "4")";
  EXPECT_THAT(key_of(R"("scheduling.x-k8s.io/pod-group": "a",)", ""),
              FieldsAre(PodGroupApi::Coscheduling, "team", "a"));
  EXPECT_THAT(key_of("", R"("scheduling.k8s.io/group-name": "b")"), FieldsAre(PodGroupApi::Volcano, "team", "b"));
  EXPECT_THAT(key_of(R"("kueue.x-k8s.io/pod-group-name": "c",)", count), FieldsAre(PodGroupApi::Kueue, "team", "c"));
  EXPECT_THAT(key_of("", count + R"(, "kueue.x-k8s.io/pod-group-name": "d")"),
              FieldsAre(PodGroupApi::Kueue, "team", "d"));
  EXPECT_FALSE(decoded(pod_with("", R"("scheduling.volcano.sh/group-name": "e")")).membership->pod_group);
}

TEST(GroupLink, TaskGroupsWinAndSwitchingGangsOffIgnoresIt) {
  EXPECT_FALSE(member_with("", R"("yunikorn.apache.org/task-group-name": "worker")").membership->pod_group);
  TestPod pod = pod_with(kLinked);
  pod.options.reads_groups = false;
  EXPECT_FALSE(decoded(pod).membership->pod_group);
}

TEST(GroupLink, KueuesCountMustBeANumberOfPods) {
  const auto with_count = [](const std::string& annotation) {
    return decoded(pod_with(R"("kueue.x-k8s.io/pod-group-name": "job")", annotation));
  };
  const std::string key = R"("kueue.x-k8s.io/pod-group-total-count": )";
  EXPECT_EQ(with_count(key + R"(" 12\n")").membership->pod_group.value().total_count, 12);
  EXPECT_THAT(*with_count("").unsupported, HasSubstr("pod-group-total-count is missing"));
  for (const std::string count : {"0", "-3", "four", "1.5", "99999999999"}) {
    EXPECT_THAT(*with_count(key + json_string(count)).unsupported,
                AllOf(HasSubstr(count), HasSubstr("Set it to the number of pods")));
  }
}

TEST(GroupLink, TheOperatorsLabelsTellLeadersRolesAndStages) {
  EXPECT_EQ(link_with(""), PodGroupLink());
  EXPECT_TRUE(link_with(R"("spark-role": "driver")").leads);
  EXPECT_FALSE(link_with(R"("spark-role": "executor")").leads);
  EXPECT_TRUE(link_with(R"("ray.io/cluster": "tune")").may_shrink);
  EXPECT_EQ(link_with(R"("jobset.sigs.k8s.io/replicatedjob-name": "node")").role, "node");
  EXPECT_EQ(link_with(R"("jobset.sigs.k8s.io/global-replicas": "2")").jobs_in_set, 2);
  EXPECT_EQ(link_with("", R"("volcano.sh/task-spec": "ps")").role, "ps");

  const std::string worker = R"("training.kubeflow.org/job-role": "worker")";
  EXPECT_EQ(link_with(worker).staging, Staging::None);
  EXPECT_EQ(link_with(worker + R"(, "training.kubeflow.org/operator-name": "mpi-operator")").staging,
            Staging::MpiWorker);
  const std::string exclusive = R"("alpha.jobset.sigs.k8s.io/exclusive-topology": "rack")";
  EXPECT_EQ(link_with(R"("batch.kubernetes.io/job-completion-index": "0")", exclusive).staging,
            Staging::ExclusiveLeader);
  EXPECT_EQ(link_with(R"("batch.kubernetes.io/job-completion-index": "1")", exclusive).staging, Staging::None);
}

TEST(GroupLink, KubernetesOwnGroupsAreNotTakenForSinglePods) {
  EXPECT_THAT(*decoded({.spec = R"("schedulingGroup": {"podGroupName": "job"})"}).unsupported,
              HasSubstr("spec.schedulingGroup"));
  EXPECT_THAT(*decoded({.spec = R"("workloadRef": {"name": "job"})"}).unsupported, HasSubstr("spec.workloadRef"));
}

TEST(GroupLink, OnlyAMemberThatEndsByItselfHasSucceeded) {
  TestPod pod = pod_with(kLinked);
  pod.status = R"("phase": "Succeeded")";
  EXPECT_EQ(std::get<MemberSucceeded>(fact_of(pod)).group->name, "job");

  TestPod deleted = pod;
  deleted.metadata += R"(, "deletionTimestamp": "2026-03-01T09:00:00Z")";
  TestPod foreign = pod;
  foreign.scheduler = "volcano";
  TestPod failed = pod;
  failed.status = R"("phase": "Failed")";
  for (const TestPod& other : {deleted, foreign, failed, TestPod{.status = pod.status}}) {
    EXPECT_TRUE(std::holds_alternative<PodGone>(fact_of(other))) << other.json();
  }
}

TEST(SchedulerNames, OnlyThoseThatAreListedAreServed) {
  const PodOptions options = {.scheduler_names = {{"volcano"}}};
  EXPECT_TRUE(std::holds_alternative<PodSeen>(fact_of({.scheduler = "volcano", .options = options})));
  EXPECT_TRUE(std::holds_alternative<PodGone>(fact_of({.options = options})));
  EXPECT_TRUE(std::holds_alternative<PodGone>(fact_of({.scheduler = "volcano"})));
}

TEST(MemberRank, ComesFromTheMostSpecificLabel) {
  const std::string completion = R"("batch.kubernetes.io/job-completion-index": "5")";
  EXPECT_THAT(member_with(completion + R"(, "jobset.sigs.k8s.io/job-index": "2")").rank, FieldsAre(2, 5));
  EXPECT_THAT(member_with(completion + R"(, "training.kubeflow.org/replica-index": "1")").rank, FieldsAre(0, 1));
  EXPECT_THAT(member_with(completion + R"(, "shard": "9")", R"("kueue.x-k8s.io/pod-index-label": "shard")").rank,
              FieldsAre(0, 9));
  EXPECT_FALSE(member_with(R"("volcano.sh/task-index": "first")").rank.is_set());
}

TEST(TopologyAnnotations, GiveLevelsSlicesAndThePodSet) {
  const TopologyRequest request = member_with(R"("jobset.sigs.k8s.io/replicatedjob-name": "node")", R"(
      "kueue.x-k8s.io/podset-required-topology": "example.com/block\n", "kueue.x-k8s.io/podset-preferred-topology": "rack",
      "kueue.x-k8s.io/podset-slice-required-topology": "host", "kueue.x-k8s.io/podset-slice-size": "4")")
                                      .membership->topology;
  EXPECT_EQ(request, (TopologyRequest{.required = {.label = "example.com/block"},
                                      .preferred = {.label = "rack"},
                                      .slices = {{.label = "host", .size = 4}},
                                      .pod_set = "node"}));
  EXPECT_FALSE(
      decoded(pod_with("", R"("kueue.x-k8s.io/podset-required-topology": "?")")).membership->topology->is_set());
}

TEST(TopologyAnnotations, AFaultHoldsThePodAndNamesTheKey) {
  const auto with_layers = [](const std::string& layers) {
    return member_with("", R"("kueue.x-k8s.io/podset-slice-required-topology-constraints": )" + json_string(layers));
  };
  EXPECT_THAT(with_layers(R"([{"topology": "block", "size": 8}, {"topology": "rack", "size": 2}])")
                  .membership->topology->slices,
              ElementsAre(FieldsAre("block", 8), FieldsAre("rack", 2)));
  const std::string one = R"({"topology": "rack", "size": 1})";
  for (const std::string& layers :
       {std::string("[{"), one, std::string(R"([{"topology": "rack", "size": 0}])"),
        fmt::format("[{0},{0},{0},{0}]", one),
        std::string(R"([{"topology": "block", "size": 8}, {"topology": "rack", "size": 3}])")}) {
    EXPECT_THAT(*with_layers(layers).unsupported, HasSubstr("-constraints is not valid")) << layers;
  }
  EXPECT_THAT(*member_with("", R"("kueue.x-k8s.io/podset-slice-required-topology": "rack")").unsupported,
              HasSubstr("podset-slice-size is missing"));
  EXPECT_THAT(*member_with("", R"("kueue.x-k8s.io/podset-required-topology": "the rack")").unsupported,
              HasSubstr("podset-required-topology is \"the rack\""));
}

TEST(PodGroup, BothApisGiveTheMinimumAndOnlyVolcanosGivesMore) {
  const std::string spec = R"("minMember": 3, "queue": "research", "minTaskMember": {"ps": 1, "worker": 2, "spare": 0},
      "minResources": {"cpu": "1500m", "nvidia.com/gpu": 8, "memory": "0", "requests.cpu": "1500m", "count/pods": "3"},
      "networkTopology": {"mode": "hard", "highestTierAllowed": 2})";
  PodGroupSpec expected = {.key = {.api = PodGroupApi::Coscheduling, .namespace_name = "team", .name = "job"},
                           .uid = "g-1",
                           .minimum = 3,
                           .min_resources = {{"vcore", 1500}, {"nvidia.com/gpu", 8}}};
  EXPECT_EQ(group_of(spec, PodGroupApi::Coscheduling), expected);
  expected.key.api = PodGroupApi::Volcano;
  expected.queue = "research";
  expected.minimum_by_role = {{"ps", 1}, {"worker", 2}};
  expected.topology.required.tier = 2;
  EXPECT_EQ(group_of(spec), expected);
}

TEST(PodGroup, WhatVolcanoFillsInSaysNothing) {
  EXPECT_EQ(group_of(R"("queue": "default")").queue, "");
  EXPECT_TRUE(group_of(R"("minMember": 2, "minTaskMember": {"worker": 8})").minimum_by_role.empty());
}

TEST(PodGroup, ItsGenerationTellsWhetherItWasEdited) {
  const auto decode = [](const auto& object) { return decode_pod_group(PodGroupApi::Coscheduling, object); };
  EXPECT_FALSE(decode_text(R"({"metadata": {"generation": 1}})", decode).was_edited);
  EXPECT_TRUE(decode_text(R"({"metadata": {"generation": 2}})", decode).was_edited);
}

TEST(PodGroup, ATierIsANumberOrALabel) {
  EXPECT_EQ(group_of(R"("networkTopology": {"mode": "soft"})").topology, TopologyRequest{.preferred = {.tier = 1}});
  const PodGroupSpec group = group_of(R"("subGroupPolicy": [{"name": "unplaced"},
      {"matchLabelKeys": ["replica"], "subGroupSize": 4, "networkTopology": {"highestTierName": "rack"}}])");
  EXPECT_THAT(
      group.sub_groups,
      ElementsAre(SubGroupPolicy{.label_keys = {"replica"}, .size = 4, .topology = {.required = {.label = "rack"}}}));
}

TEST(PodGroup, AFaultNamesTheGroupTheFieldAndTheFix) {
  EXPECT_EQ(group_of(R"("minMember": "4")").fault,
            "In the PodGroup job, spec.minMember is not a count. Write a whole number that is not negative, without "
            "quotes.");
  std::string roles = R"("r": 1)";
  for (int i = 0; i < 64; ++i) roles += fmt::format(R"(, "r{}": 1)", i);
  for (const auto& [spec, field] : StringMap{{R"("minMember": -1)", "spec.minMember"},
                                             {R"("minMember": 1e30)", "spec.minMember"},
                                             {R"("minResources": ["cpu"])", "spec.minResources is not a map"},
                                             {R"("minResources": {"cpu": "lots"})", "no valid amount for \"cpu\""},
                                             {R"("minResources": {"cpu": "-1"})", "no valid amount for \"cpu\""},
                                             {R"("minTaskMember": {)" + roles + "}", "more than 64 entries"},
                                             {R"("networkTopology": {"mode": "firm"})", "hard or soft"},
                                             {R"("networkTopology": {"highestTierAllowed": 0})", "no valid tier"}}) {
    EXPECT_THAT(group_of(spec).fault, HasSubstr(field)) << spec;
  }
}

TEST(PodGroup, ItsPhaseIsPatchedOnlyIfItIsStillTheSameObject) {
  const ApiWrite write =
      encode(SetGroupPhase{.group = std::make_shared<const PodGroupSpec>(group_of("")), .phase = "Inqueue"});
  EXPECT_EQ(write.method, "PATCH");
  EXPECT_EQ(write.path, "/apis/scheduling.volcano.sh/v1beta1/namespaces/team/podgroups/job");
  EXPECT_EQ(boost::json::parse(write.body),
            boost::json::parse(R"({"metadata": {"uid": "g-1"}, "status": {"phase": "Inqueue"}})"));
}

TEST(Job, TellsHowManyPodsItWillRunAtOnce) {
  const auto fact_for = [](const std::string& labels, const std::string& spec, const std::string& status) {
    return decode_text(fmt::format(R"({{"metadata": {{"name": "j", "namespace": "team"}}, "status": {{{}}},
                                        "spec": {{{} "template": {{"metadata": {{"labels": {{{}}}}}}}}}}})",
                                   status, spec, labels),
                       decode_job);
  };
  const auto wanted = [&](const std::string& spec, const std::string& status = "") {
    return std::get<JobSeen>(fact_for(kLinked, spec, status)).spec->wanted;
  };
  EXPECT_EQ(wanted(""), 1);
  EXPECT_EQ(wanted(R"("parallelism": 4, "completions": 10,)"), 4);
  EXPECT_EQ(wanted(R"("parallelism": 4, "completions": 10,)", R"("succeeded": 8)"), 2);
  EXPECT_EQ(wanted(R"("parallelism": 4, "suspend": true,)"), 0);
  EXPECT_EQ(wanted(R"("parallelism": 4,)", R"("conditions": [{"type": "Failed", "status": "True"}])"), 0);
  EXPECT_TRUE(std::holds_alternative<JobGone>(fact_for("", "", "")));
}

TEST(Job, IsKeptForALimitThatCannotBeRead) {
  const Fact fact = decode_text(R"({"metadata": {"name": "j", "annotations": {"alicorn.runtime": "2d"}}})", decode_job);
  const JobSpec& job = *std::get<JobSeen>(fact).spec;
  EXPECT_EQ(job.run_limit, std::nullopt);
  EXPECT_THAT(job.warnings, testing::ElementsAre(testing::HasSubstr("2d")));
}

}  // namespace
}  // namespace alicorn::codec
