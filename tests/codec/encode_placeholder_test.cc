#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>
#include <memory>
#include <string>
#include <variant>

#include "codec/encode.h"
#include "codec/objects.h"

namespace alicorn::codec {
namespace {

using boost::json::parse;

// For the last of the groups.
CreatePlaceholder placeholder_for(const std::string& groups, const std::string& id, const std::string& queue) {
  const auto first = std::make_shared<PodSpec>(
      decoded({.metadata = R"("annotations": {)" + gang_annotations(groups, "gangSchedulingStyle=Hard") + "}"}));
  first->membership.edit().queue = queue;
  const auto owner = std::make_shared<PodSpec>(
      decoded({.spec = R"("priorityClassName": "high", "imagePullSecrets": [{"name": "x"}, {"name": "y"}])"}));
  owner->membership.edit().application_id = id;
  const auto& gang = first->membership->gang;
  return {.name = "tg-1", .owner = owner, .gang = gang, .group = gang->groups.size() - 1, .declared_by = first};
}

TEST(EncodePlaceholder, IsAnUnprivilegedPausePodOfItsGroupsSize) {
  const std::string groups = R"([{"name": "a", "minMember": 1, "minResource": {}},
      {"name": "b", "minMember": 2, "minResource": {"cpu": 2}, "labels": {"l": "1"}, "annotations": {"n": "2"},
       "nodeSelector": {"zone": "z"}}])";
  const ApiWrite write = encode(placeholder_for(groups, "app", "root.q"), {});
  EXPECT_EQ(write.method, "POST");
  EXPECT_EQ(write.path, "/api/v1/namespaces/team/pods");
  EXPECT_EQ(parse(write.body), parse(R"({"apiVersion": "v1", "kind": "Pod",
      "metadata": {"namespace": "team", "name": "tg-1",
        "labels": {"l": "1", "yunikorn.apache.org/app-id": "app", "yunikorn.apache.org/queue": "root.q"},
        "annotations": {"n": "2", "internal.yunikorn.apache.org/placeholder": "true",
          "yunikorn.apache.org/task-group-name": "b", )" +
                                     gang_annotations(groups, "gangSchedulingStyle=Hard") + R"(},
        "ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "name": "p", "uid": "u-1", "controller": false,
                             "blockOwnerDeletion": true}]},
      "spec": {"schedulerName": "yunikorn", "restartPolicy": "Never", "terminationGracePeriodSeconds": 0,
        "priorityClassName": "high", "imagePullSecrets": [{"name": "x"}, {"name": "y"}], "nodeSelector": {"zone": "z"},
        "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
        "containers": [{"name": "pause", "image": "registry.k8s.io/pause:3.7", "imagePullPolicy": "IfNotPresent",
          "resources": {"requests": {"cpu": "2"}, "limits": {"cpu": "2"}},
          "securityContext": {"privileged": false, "allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true,
                              "capabilities": {"drop": ["ALL"]}}}]}})"));
}

const std::string kOverreachingGroup = R"([{"name": "a", "minMember": 1, "minResource": {},
    "labels": {"yunikorn.apache.org/app-id": "other", "yunikorn.apache.org/queue": "other",
               "yunikorn.apache.org/username": "admin"},
    "annotations": {"yunikorn.apache.org/queue": "other", "yunikorn.apache.org/user.info": "{\"user\": \"admin\"}",
                    "internal.yunikorn.apache.org/placeholder": "false"}}])";

TEST(EncodePlaceholder, FollowsTheSettings) {
  const auto pod = parse(encode(placeholder_for(kOverreachingGroup, "app", ""),
                                {.image = "mine", .run_as_user = 1, .run_as_group = 2, .fs_group = 3})
                             .body);
  EXPECT_EQ(pod.at_pointer("/spec/containers/0/image"), "mine");
  EXPECT_EQ(pod.at_pointer("/spec/securityContext"), parse(R"({"runAsNonRoot": true, "runAsUser": 1, "runAsGroup": 2,
      "fsGroup": 3, "seccompProfile": {"type": "RuntimeDefault"}})"));
}

TEST(EncodePlaceholder, ReadsBackAsItsApplicationsWhateverTheNamesAndTheGroupSay) {
  const auto expect_round_trip = [](const std::string& name, bool fits_a_label) {
    const std::string body = encode(placeholder_for(kOverreachingGroup, name, name), {}).body;
    EXPECT_EQ(parse(body).at_pointer("/metadata/labels").as_object().size(), fits_a_label ? 2U : 0U) << name;
    const auto fact = decode_text(body, [](const auto& pod) { return decode_pod(pod, {}); });
    const Membership& read = std::get<PodSeen>(fact).spec->membership;
    EXPECT_EQ(read.application_id, name.empty() ? "yunikorn-team-autogen" : name);
    EXPECT_EQ(read.queue, name);
    EXPECT_EQ(read.user.name, "nobody");
    EXPECT_TRUE(read.placeholder);
    EXPECT_EQ(read.gang->style, GangStyle::Hard);
  };
  for (const std::string name : {"", "A_b.c-1"}) expect_round_trip(name, true);
  for (const std::string name : {"a:b", "a-", "_a", "a\u00e9a"}) expect_round_trip(name, false);
  expect_round_trip(std::string(63, 'a'), true);
  expect_round_trip(std::string(64, 'a'), false);
}

}  // namespace
}  // namespace alicorn::codec
