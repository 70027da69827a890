#include "base/limits.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "codec/decoder_cache.h"
#include "codec/objects.h"

namespace alicorn::codec {
namespace {

using testing::HasSubstr;
using testing::SizeIs;

TestPod with_annotation(const std::string& key, const std::string& value) {
  return {.metadata = R"("annotations": {"yunikorn.apache.org/)" + key + R"(": )" + json_string(value) + "}"};
}

TestPod with_requests(std::size_t names) {
  return {.spec = R"("containers": [{"resources": {"requests": {"cpu": "1",)" +
                  numbered(names - 2, R"("a.test/r#": "1")") + "}}}]"};
}

TestPod with_anti_affinity(const std::string& terms) {
  return {.spec = R"("affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [)" + terms +
                  "]}}"};
}

TestPod with_task_groups(std::size_t count) {
  return with_annotation("task-groups",
                         "[" + numbered(count, R"({"name": "g#", "minMember": 1, "minResource": {}})") + "]");
}

struct StatedLimit {
  std::size_t most;
  std::string words;
  std::function<TestPod(std::size_t)> pod_with;
};

std::vector<StatedLimit> stated_limits() {
  using N = std::size_t;
  const auto in_spec = [](const std::string& before, const std::string& item, const std::string& after) {
    return [=](N n) { return TestPod{.spec = before + numbered(n, item) + after}; };
  };
  const auto text_of = [](const std::string& key) {
    return [=](N n) { return with_annotation(key, std::string(n, 'x')); };
  };
  const std::string node_terms =
      R"("affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [)";
  return {
      {limits::kLabels, "labels",
       [](N n) { return TestPod{.metadata = R"("labels": {)" + numbered(n, R"("k#": "v")") + "}"}; }},
      {limits::kResourceNames, "resource names", with_requests},
      {limits::kTolerations, "tolerations", in_spec(R"("tolerations": [)", R"({"key": "k#"})", "]")},
      {limits::kNodeRequirements, "entries in nodeSelector", in_spec(R"("nodeSelector": {)", R"("k#": "v")", "}")},
      {limits::kNodeRequirements, "entries in nodeSelector", in_spec(node_terms, "{}", "]}}}")},
      {limits::kNodeValues - 1, "keys and values in nodeSelector",
       in_spec(node_terms + R"({"matchExpressions": [{"key": "k", "operator": "In", "values": [)", R"("n#")",
               "]}]}]}}}")},
      {limits::kPodAffinityTerms, "affinity terms",
       [](N n) { return with_anti_affinity(numbered(n, R"({"topologyKey": "k#"})")); }},
      {limits::kPortsAndVolumes, "host ports", in_spec(R"("containers": [{"ports": [)", R"({"hostPort": #})", "]}]")},
      {limits::kPortsAndVolumes, "claims",
       in_spec(R"("volumes": [)", R"({"persistentVolumeClaim": {"claimName": "c#"}})", "]")},
      {limits::kResourceClaims, "resource claims",
       in_spec(R"("resourceClaims": [)", R"({"resourceClaimName": "c#"})", "]")},
      {limits::kExtendedRequests, "requests for extended resources",
       in_spec(R"("containers": [)", R"({"resources": {"requests": {"a.io/gpu": "1"}}})", "]")},
      {limits::kSchedulingGates, "scheduling gates", in_spec(R"("schedulingGates": [)", R"({"name": "g#"})", "]")},
      {limits::kUserGroups, "groups for its user",
       [](N n) {
         return with_annotation("user.info", R"({"user": "ann", "groups": [)" + numbered(n, R"("g#")") + "]}");
       }},
      {limits::kNameBytes, "name of the pod's user",
       [](N n) { return with_annotation("user.info", R"({"user": ")" + std::string(n, 'x') + R"("})"); }},
      {limits::kTaskGroups, "task groups", with_task_groups},
      {limits::kNameBytes, "application ID", text_of("app-id")},
      {limits::kQueuePathBytes, "queue", text_of("queue")},
      {limits::kNameBytes, "task-group-name", text_of("task-group-name")},
      {limits::kNameBytes, "schedulingPolicyParameters", text_of("schedulingPolicyParameters")},
      {limits::kTaskGroupsBytes, "task-groups", text_of("task-groups")},
  };
}

TEST(PodLimits, AWaitingPodIsRefusedWithAReasonJustPastEachAndNotAtIt) {
  for (const auto& [most, words, pod_with] : stated_limits()) {
    EXPECT_EQ(*decoded(pod_with(most)).unsupported, "") << words;
    EXPECT_THAT(*decoded(pod_with(most + 1)).unsupported, HasSubstr(words));
  }
}

TEST(PodLimits, ARefusedPodAsksOnlyForTheStandardResources) {
  EXPECT_EQ(*decoded(with_requests(5000)).requests, (ResourceMap{{"pods", 1}, {"vcore", 1000}}));
}

TEST(PodLimits, ABoundPodKeepsWholeTermsUpToTheLimitsWhoeverScheduledIt) {
  const std::string huge =
      R"({"topologyKey": "huge", "namespaces": [)" + numbered(limits::kSelectorValues, R"("n#")") + "]}";
  for (const char* scheduler : {"yunikorn", "other"}) {
    TestPod pod = with_anti_affinity(huge + "," + numbered(1000, R"({"topologyKey": "k#"})"));
    pod.spec += R"(, "nodeName": "n1")";
    pod.scheduler = scheduler;
    const PodSpec spec = decoded(pod);
    ASSERT_THAT(spec.peer_rules->anti_affinity, SizeIs(limits::kPodAffinityTerms));
    EXPECT_EQ(spec.peer_rules->anti_affinity.front().topology_key, "k1");
    EXPECT_EQ(*spec.unsupported, "");
  }
}

TEST(PodLimits, APodWithTooManyLabelsStillCountsInTheQueueThatItNames) {
  const TestPod pod = {
      .metadata = R"("labels": {"yunikorn.apache.org/queue": "root.a",)" + numbered(1000, R"("k#": "v")") + "}",
      .spec = R"("nodeName": "n1")"};
  EXPECT_EQ(decoded(pod).labels.size(), limits::kLabels);
  EXPECT_EQ(decoded(pod).membership->queue, "root.a");
}

TEST(PodLimits, PodsWithOneAnnotationShareItsParsedForm) {
  const PodOptions options = {.sharing = std::make_shared<DecoderCache>()};
  const auto gang_of = [&](std::size_t groups) {
    TestPod pod = with_task_groups(groups);
    pod.options = options;
    return decoded(pod).membership->gang;
  };
  const auto first = gang_of(64);
  const auto other = gang_of(63);
  EXPECT_EQ(gang_of(64), first);
  EXPECT_THAT(first->groups, SizeIs(64));
  EXPECT_THAT(other->groups, SizeIs(63));
}

TEST(PodLimits, ABudgetWithTooLargeASelectorProtectsNoPod) {
  const std::string labels = numbered(limits::kSelectorValues, R"("k#": "v")");
  const std::string budget = R"({"spec": {"selector": {"matchLabels": {)" + labels + "}}}}";
  EXPECT_EQ(decode_text(budget, decode_disruption_budget).selector, matching_nothing());
}

}  // namespace
}  // namespace alicorn::codec
