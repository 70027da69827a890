#include <gmock/gmock.h>

#include <chrono>
#include <optional>
#include <string>

#include "codec/objects.h"

namespace alicorn::codec {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Lt;
using testing::Not;
using testing::SizeIs;

Membership membership(const std::string& labels, const std::string& annotations = "") {
  return decoded({.metadata = R"("labels": {)" + labels + R"(}, "annotations": {)" + annotations + "}"}).membership;
}

Membership with_user_info(const std::string& text) {
  return membership(R"("yunikorn.apache.org/username": "label")",
                    R"("yunikorn.apache.org/user.info": )" + json_string(text));
}

TEST(Membership, TheApplicationIdComesFromTheFirstSourceThatIsNotEmpty) {
  const std::string annotation = R"("yunikorn.apache.org/app-id": "annotation")";
  const std::string older = R"("applicationId": "legacy", "spark-app-selector": "spark")";
  EXPECT_EQ(membership(older + R"(, "yunikorn.apache.org/app-id": "label")", annotation).application_id, "label");
  EXPECT_EQ(membership(older + R"(, "yunikorn.apache.org/app-id": "")", annotation).application_id, "annotation");
  EXPECT_EQ(membership(older).application_id, "legacy");
  EXPECT_EQ(membership(R"("spark-app-selector": "spark")").application_id, "spark");
}

TEST(Membership, AMissingApplicationIdIsGenerated) {
  const std::string longest(63, 'n');
  const auto generated = [](const TestPod& pod) { return decoded(pod).membership->application_id; };
  EXPECT_EQ(generated({}), "yunikorn-team-autogen");
  EXPECT_EQ(generated({.namespace_name = longest}), "yunikorn-" + longest.substr(0, 54));
  EXPECT_EQ(generated({.namespace_name = longest, .options = {.generate_unique_app_id = true}}),
            longest.substr(0, 26) + "-u-1");
  EXPECT_TRUE(membership("").shares_generated_id);
  EXPECT_TRUE(membership(R"("applicationId": "yunikorn-team-autogen")").shares_generated_id)
      << "as the webhook writes it";
  EXPECT_FALSE(membership(R"("applicationId": "yunikorn-other-autogen")").shares_generated_id);
  EXPECT_EQ(membership(R"("applicationId": "team-uniqueautogen")").application_id, "team-u-1");
}

TEST(Membership, TheQueueComesFromTheFirstSourceThatIsNotEmpty) {
  const std::string annotation = R"("yunikorn.apache.org/queue": "root.b")";
  EXPECT_EQ(membership(R"("yunikorn.apache.org/queue": "root.a", "queue": "root.c")", annotation).queue, "root.a");
  EXPECT_EQ(membership(R"("queue": "root.c")", annotation).queue, "root.b");
  EXPECT_EQ(membership(R"("queue": "root.c")").queue, "root.c");
  EXPECT_EQ(membership("").queue, "");
}

TEST(Membership, AConflictNamesTheWinnerAndTheLosers) {
  EXPECT_THAT(
      membership(R"("yunikorn.apache.org/queue": "a", "queue": "c")", R"("yunikorn.apache.org/queue": "b")").warnings,
      ElementsAre(R"(The pod names more than one queue: "a" of the label yunikorn.apache.org/queue is used, )"
                  R"(not "b" of the annotation yunikorn.apache.org/queue or "c" of the label queue. )"
                  "Make them agree, or keep one."));
  EXPECT_THAT(membership(R"("applicationId": "a", "spark-app-selector": "b")").warnings,
              ElementsAre(HasSubstr("more than one application ID")));
  EXPECT_THAT(membership(R"("applicationId": "a", "spark-app-selector": "a")").warnings, IsEmpty());
}

TEST(Membership, TheUserComesFromTheAnnotationOrElseTheLabel) {
  const User ann{.name = "ann", .groups = {"ops", "dev"}};
  EXPECT_EQ(with_user_info(R"({"user": "ann", "groups": ["ops", "dev"], "other": 1})").user, ann);
  EXPECT_EQ(with_user_info(R"({"user": "bob", "User": "ann", "GROUPS": ["ops", "dev"]})").user, ann);
  EXPECT_EQ(with_user_info(R"({"user": "ann", "groups": null})").user, User{.name = "ann"});
  EXPECT_EQ(with_user_info("").user, User{.name = "label"});
  EXPECT_EQ(membership("").user, User{.name = "nobody"});
}

TEST(Membership, MalformedUserInfoGivesNobodyAndAShortWarning) {
  for (const std::string& text :
       {std::string("ann"), std::string("null"), std::string("[]"), std::string("{}"), std::string(R"({"user": ""})"),
        std::string(R"({"user": 7})"), std::string(R"({"user": "ann", "groups": "ops"})"),
        std::string(R"({"user": "ann", "groups": [7]})"), std::string(R"({"user": "ann"} x)"), std::string("\n\n"),
        std::string(200'000, '[')}) {
    const Membership result = with_user_info(text);
    EXPECT_EQ(result.user, User{.name = "nobody"}) << text;
    EXPECT_THAT(result.warnings, ElementsAre(AllOf(HasSubstr("user.info"), SizeIs(Lt(300U)), Not(HasSubstr("\n")))));
  }
}

TEST(Membership, KnowsAPlaceholder) {
  const std::string group = R"("yunikorn.apache.org/task-group-name": "a")";
  EXPECT_TRUE(membership("", group + R"(, "internal.yunikorn.apache.org/placeholder": "true")").placeholder);
  EXPECT_TRUE(membership("", group + R"(, "yunikorn.apache.org/placeholder": "T")").placeholder);
  EXPECT_TRUE(membership(R"("placeholder": "1")", group).placeholder);
  EXPECT_FALSE(
      membership(R"("placeholder": "true")", group + R"(, "yunikorn.apache.org/placeholder": "false")").placeholder);
  EXPECT_FALSE(membership(R"("placeholder": "yes")", group).placeholder);
  EXPECT_FALSE(membership(R"("placeholder": "true")").placeholder);
}

TEST(Membership, RemembersThePlaceholderThatItTookOver) {
  const auto took_over = [](const std::string& text) {
    return membership("", R"("alicorn.placeholder-used.v1": )" + json_string(text)).took_over;
  };
  EXPECT_EQ(took_over("1970-01-01T00:01:00.25Z"), Instant(std::chrono::milliseconds(60'250)));
  EXPECT_EQ(took_over(""), std::nullopt);
  EXPECT_EQ(took_over("true"), std::nullopt);
}

TEST(Membership, ItsLimitIsTheShortestThatItDeclares) {
  const auto limit = [](const std::string& annotation, const std::string& label, const std::string& deadline) {
    return decoded({.metadata = R"("annotations": {"alicorn.runtime": ")" + annotation +
                                R"("}, "labels": {"kueue.x-k8s.io/max-exec-time-seconds": ")" + label + R"("})",
                    .spec = R"("activeDeadlineSeconds": )" + deadline})
        .membership->run_limit;
  };
  EXPECT_EQ(limit(" 1h30m ", "6000", "7000"), std::chrono::minutes(90));
  EXPECT_EQ(limit("2h", "6000", "7000"), std::chrono::seconds(6000));
  EXPECT_EQ(limit("2h", "8000", "7000"), std::chrono::seconds(7000));
  EXPECT_EQ(limit("2161h", "9223372036854775807", "9223372036854775807"), std::nullopt);
}

TEST(Membership, ALimitThatCannotBeReadIsIgnoredWithAWarning) {
  for (const char* text : {"3600", "2d", "01:00:00", "0s", "-5m", ""}) {
    const Membership read = membership("", R"("alicorn.runtime": )" + json_string(text));
    EXPECT_EQ(read.run_limit, std::nullopt) << text;
    EXPECT_THAT(read.warnings, ElementsAre(AllOf(HasSubstr("alicorn.runtime"), HasSubstr("90m")))) << text;
  }
  EXPECT_THAT(membership(R"("kueue.x-k8s.io/max-exec-time-seconds": "1h")").warnings,
              ElementsAre(HasSubstr("seconds")));
}

TEST(Membership, OffersTagsToPlacementRules) {
  const PodSpec pod = decoded({.metadata = R"("annotations": {)" + gang_annotations("[]", "a=B") + "}",
                               .spec = R"("imagePullSecrets": [{"name": "x"}, {"name": "y"}])"});
  EXPECT_EQ(pod.membership->tags, (StringMap{{"imagepullsecrets", "x,y"},

                                             {"yunikorn.apache.org/schedulingpolicyparameters", "a=B"}}));
  EXPECT_TRUE(pod.membership->has_task_groups);
}

}  // namespace
}  // namespace alicorn::codec
