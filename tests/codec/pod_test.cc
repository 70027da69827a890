#include <gmock/gmock.h>

#include <chrono>
#include <memory>
#include <string>
#include <variant>

#include "codec/decoder_cache.h"
#include "codec/objects.h"

namespace alicorn::codec {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;

const std::string kCreated = R"("creationTimestamp": "2024-01-01T00:00:00Z")";
constexpr Instant kCreatedAt(seconds(1'704'067'200));

TEST(Pod, SharesWithItsApplicationWhatIsTheSameAndNothingElse) {
  const PodOptions options = {.sharing = std::make_shared<DecoderCache>()};
  const auto executor = [&](const std::string& id, const std::string& pool) {
    const TestPod pod = {.metadata = R"("labels": {"applicationId": "app", "id": ")" + id + R"("})",
                         .spec = R"("nodeSelector": {"pool": ")" + pool + R"("})",
                         .options = options};
    return std::get<PodSeen>(fact_of(pod)).spec;
  };
  const PodSpecPtr first = executor("1", "a");
  const PodSpecPtr second = executor("2", "a");
  EXPECT_EQ(&*second->membership, &*first->membership);
  EXPECT_EQ(&*second->node_filter, &*first->node_filter);
  EXPECT_EQ(*second->labels.find("id"), "2");
  EXPECT_EQ(second->labels.find("applicationId"), first->labels.find("applicationId"));
  EXPECT_EQ(executor("3", "b")->node_filter->selector, (StringMap{{"pool", "b"}}));
}

TEST(Pod, ReadsItsIdentity) {
  const PodSpec pod = decoded({.metadata = kCreated + R"(, "resourceVersion": "7", "labels": {"b": "2", "a": ""})",
                               .spec = R"("priority": -5, "schedulingGates": [{"name": "x"}, {"name": "y"}])"});
  EXPECT_EQ(pod.uid, "u-1");
  EXPECT_EQ(pod.namespace_name, "team");
  EXPECT_EQ(pod.name, "p");
  EXPECT_EQ(pod.resource_version, "7");
  EXPECT_EQ(pod.created, kCreatedAt);
  EXPECT_EQ(pod.labels, (StringMap{{"a", ""}, {"b", "2"}}));
  EXPECT_EQ(pod.priority, -5);
  EXPECT_THAT(*pod.gates, ElementsAre("x", "y"));
  EXPECT_TRUE(pod.ours);
  EXPECT_FALSE(pod.deleting);
}

TEST(Pod, IsGoneOnceItHasEndedButNotWhileItIsBeingDeleted) {
  for (const std::string phase : {"Succeeded", "Failed"}) {
    const Fact fact = fact_of({.status = R"("phase": )" + json_string(phase)});
    EXPECT_EQ(std::get<PodGone>(fact).uid, "u-1");
  }
  EXPECT_TRUE(decoded({.metadata = R"("deletionTimestamp": "2024-01-01T00:00:30Z")"}).deleting);
  EXPECT_EQ(decode_text(TestPod().json(), decode_deleted_pod).uid, "u-1");
}

TEST(Pod, OfAnySchedulerKnowsWhenItShouldHaveGone) {
  const std::string spec = R"("nodeName": "n1", "terminationGracePeriodSeconds": 5)";
  const PodSpec pod = decoded({.metadata = kCreated + R"(, "deletionTimestamp": "2024-01-01T00:01:00Z",
                                                         "deletionGracePeriodSeconds": 20)",
                               .spec = spec,
                               .scheduler = "default-scheduler"});
  EXPECT_EQ(pod.grace_period, seconds(20));
  EXPECT_EQ(pod.deleted_at, kCreatedAt + seconds(40));
  EXPECT_EQ(decoded({.spec = spec}).grace_period, seconds(5));
  EXPECT_EQ(decoded({.spec = R"("terminationGracePeriodSeconds": 0)"}).grace_period, seconds(0));
  EXPECT_EQ(decoded({}).grace_period, seconds(30));
}

TEST(Pod, AnAbsurdGracePeriodIsCut) {
  const PodSpec pod = decoded({.metadata = kCreated + R"(, "deletionTimestamp": "2150-01-01T00:00:00Z",
                                                         "deletionGracePeriodSeconds": 9223372036854775807)"});
  EXPECT_EQ(pod.grace_period, seconds(1'000'000'000));
  EXPECT_EQ(pod.deleted_at, kCreatedAt);
  EXPECT_EQ(decoded({.spec = R"("terminationGracePeriodSeconds": -1)"}).grace_period, seconds(0));
}

TEST(Pod, OfAnotherSchedulerCountsOnlyOnceItHasANode) {
  EXPECT_TRUE(std::holds_alternative<PodGone>(fact_of({.scheduler = "default-scheduler"})));
  const PodSpec pod = decoded({.spec = R"("nodeName": "n1", "containers": [{"resources": {"requests": {"cpu": "2"}}}])",
                               .scheduler = "default-scheduler"});
  EXPECT_FALSE(pod.ours);
  EXPECT_EQ(pod.node_name, "n1");
  EXPECT_EQ(pod.requests, (ResourceMap{{"pods", 1}, {"vcore", 2000}}));
}

TEST(Pod, HasANominatedNodeOnlyWhileItIsUnbound) {
  const std::string status = R"("nominatedNodeName": "n1")";
  EXPECT_EQ(decoded({.status = status, .scheduler = "default-scheduler"}).waiting->nominated_node, "n1");
  EXPECT_EQ(decoded({.spec = R"("nodeName": "n2")", .status = status}).waiting->nominated_node, "");
}

TEST(Pod, NeverEndsOnlyIfItAlwaysRestarts) {
  EXPECT_TRUE(decoded({.spec = R"("restartPolicy": "Always")"}).restarts_always);
  EXPECT_FALSE(decoded({.spec = R"("restartPolicy": "OnFailure")"}).restarts_always);
  EXPECT_FALSE(decoded({}).restarts_always);  // The API server fills it in, but older snapshots lack it.
}

TEST(Pod, KnowsItsKindOfOwner) {
  const auto owner = [](const std::string& references) {
    return decoded({.metadata = R"("ownerReferences": )" + references}).owner;
  };
  EXPECT_EQ(owner(R"([{"kind": "Job"}])"), OwnerKind::Other);
  for (const std::string kind : {"Job", "SparkApplication"}) {
    EXPECT_EQ(owner(R"([{"controller": true, "kind": ")" + kind + R"("}])"), OwnerKind::Other);
  }
  for (const std::string kind : {"RayCluster", "ReplicationController", "Pod", "Invented"}) {
    EXPECT_EQ(owner(R"([{"controller": true, "kind": ")" + kind + R"("}])"), OwnerKind::Controller);
  }
  const std::string executor =
      R"("labels": {"spark-app-selector": "s"}, "ownerReferences": [{"controller": true, "kind": "Pod"}])";
  EXPECT_EQ(decoded({.metadata = executor}).owner, OwnerKind::Other);
  EXPECT_EQ(owner(R"([{"kind": "Node"}])"), OwnerKind::Node);
  EXPECT_EQ(owner(R"([{"kind": "StatefulSet"}])"), OwnerKind::Controller);
  EXPECT_EQ(owner(R"([{"kind": "ReplicaSet"}, {"kind": "Job"}])"), OwnerKind::Controller);
  EXPECT_EQ(owner(R"([{"kind": "ReplicaSet"}, {"kind": "DaemonSet"}])"), OwnerKind::DaemonSet);
}

TEST(Pod, ReadsWhyItWaits) {
  const PodSpec pod = decoded({.metadata = kCreated, .status = R"("conditions": [
      {"type": "Ready", "status": "False", "reason": "other"},
      {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "full"}])"});
  EXPECT_EQ(pod.waiting, (WaitingCondition{.reason = "Unschedulable", .message = "full"}));
  EXPECT_EQ(pod.bound_at, kCreatedAt);
}

TEST(Pod, ReadsWhenItWasBoundUnlessThatIsAbsurd) {
  const auto bound_at = [](const std::string& time) {
    return decoded({.metadata = kCreated,
                    .status = R"("conditions": [{"type": "PodScheduled", "status": "True", "lastTransitionTime": )" +
                              time + "}]"})
        .bound_at;
  };
  EXPECT_EQ(bound_at(R"("2024-01-01T00:01:00Z")"), kCreatedAt + seconds(60));
  EXPECT_EQ(bound_at("null"), kCreatedAt);
  EXPECT_EQ(bound_at(R"("9999-01-01T00:00:00Z")"), kCreatedAt);
  EXPECT_EQ(bound_at(R"("0002-01-01T00:00:00Z")"), kCreatedAt);
}

TEST(Pod, FieldsOfTheWrongTypeReadAsEmpty) {
  for (const std::string odd : {"null", "7", "true", R"("text")", "[]", "{}", "[7, null, []]", R"({"a": [{}]})"}) {
    const auto all_odd = [&odd](std::initializer_list<std::string> keys) {
      std::string members = R"("x": 0)";
      for (const std::string& key : keys) members += "," + json_string(key) + ":" + odd;
      return members;
    };
    const PodSpec pod = decoded({
        .metadata = all_odd({"labels", "annotations", "ownerReferences", "creationTimestamp"}),
        .spec =
            all_odd({"containers", "initContainers", "resources", "overhead", "affinity", "tolerations", "volumes"}),
        .status = all_odd({"phase", "conditions", "containerStatuses"}),
    });
    EXPECT_EQ(pod.requests, (ResourceMap{{"pods", 1}})) << odd;
    EXPECT_EQ(pod.membership->application_id, "yunikorn-team-autogen") << odd;
  }
}

}  // namespace
}  // namespace alicorn::codec
