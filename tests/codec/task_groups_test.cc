#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <chrono>
#include <initializer_list>
#include <string>
#include <utility>

#include "codec/objects.h"

namespace alicorn::codec {
namespace {

using std::chrono::seconds;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Lt;
using testing::Not;
using testing::SizeIs;

const std::string kOneGroup = R"([{"name": "a", "minMember": 1, "minResource": {}}])";

Membership declaring(const std::string& groups, const std::string& policy = "") {
  return decoded({.metadata = R"("annotations": {)" + gang_annotations(groups, policy) + "}"}).membership;
}

// A sound group, but for these fields: of a repeated key, the last one counts.
std::string group_with(const std::string& fields) {
  return R"([{"name": "a", "minMember": 2, "minResource": {}, )" + fields + "}]";
}

TEST(TaskGroups, GiveEachMembersSizeAndTheTotal) {
  const Membership result = declaring(R"([
      {"name": "driver", "minMember": 1, "minResource": {"cpu": 0.5, "memory": " 1Ki", "a.io/gpu": 0}, "other": 1},
      {"NAME": "workers", "minmember": 3, "MinResource": {"cpu": "1", "cpu": "2", "pods": 7}},
      {"name": "spare", "minMember": 0, "minResource": {"a.io/gpu": 1}}])");
  ASSERT_TRUE(result.gang);
  const GangSpec& gang = *result.gang;
  ASSERT_THAT(gang.groups, SizeIs(3));
  EXPECT_EQ(gang.groups[0].size, (ResourceMap{{"memory", 1024}, {"pods", 1}, {"vcore", 500}}));
  EXPECT_EQ(gang.groups[0].quantities, (StringMap{{"a.io/gpu", "0"}, {"cpu", "0.5"}, {"memory", "1Ki"}}));
  EXPECT_EQ(gang.groups[1].name, "workers");
  EXPECT_EQ(gang.groups[1].members, 3);
  EXPECT_EQ(gang.groups[1].quantities, (StringMap{{"cpu", "2"}}));
  EXPECT_EQ(gang.members, 4);
  EXPECT_EQ(gang.total, (ResourceMap{{"memory", 1024}, {"pods", 4}, {"vcore", 6500}}));
  EXPECT_EQ(gang.timeout, seconds(900));
  EXPECT_EQ(gang.style, GangStyle::Soft);
  EXPECT_THAT(result.gang_warnings, IsEmpty());
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST(TaskGroups, AHugeGangIsLeftForTheEngineToRefuse) {
  const auto gang = declaring(group_with(R"("minMember": 5000000000)")).gang;
  ASSERT_TRUE(gang);
  EXPECT_EQ(gang->members, 5'000'000'000);
}

TEST(TaskGroups, FieldsForPlaceholdersAreSpeltAsKubernetesWantsThem) {
  const auto gang = declaring(group_with(R"("Labels": {"Key": "V"}, "annotations": {"b": ""}, "hostNetwork": true,
      "NodeSelector": {"Zone": "a"}, "tolerations": [{"KEY": "k", "tolerationSeconds": 5, "other": 1}],
      "topologySpreadConstraints": null, "affinity": {"podantiaffinity": {
        "requiredDuringSchedulingIgnoredDuringExecution": [{"LabelSelector": {"matchLabels": {"KEY": "x"}}}]}})"))
                        .gang;
  ASSERT_TRUE(gang);
  EXPECT_EQ(gang->groups[0].labels, (StringMap{{"Key", "V"}}));
  EXPECT_EQ(gang->groups[0].annotations, (StringMap{{"b", ""}}));
  EXPECT_EQ(boost::json::parse(gang->groups[0].placement), boost::json::parse(R"({"nodeSelector": {"Zone": "a"},
      "tolerations": [{"key": "k", "tolerationSeconds": 5}], "affinity": {"podAntiAffinity": {
        "requiredDuringSchedulingIgnoredDuringExecution": [{"labelSelector": {"matchLabels": {"KEY": "x"}}}]}}})"));
}

TEST(TaskGroups, WithoutMembersThereIsNoGangAndNoFault) {
  for (const std::string& text :
       std::initializer_list<std::string>{"", " \r\n", "[]", "null\n", group_with(R"("minMember": 0)")}) {
    const Membership result = declaring(text);
    EXPECT_FALSE(result.gang) << text;
    EXPECT_THAT(result.gang_warnings, IsEmpty()) << text;
  }
}

TEST(TaskGroups, AFaultGivesNoGangAndOneShortWarningThatNamesThePlace) {
  const std::string half = R"("minMember": 1, "minResource": {"memory": "5E"}})";
  const std::initializer_list<std::pair<std::string, std::string>> faults = {
      {"{}", "cannot be read as a JSON array"},
      {"- name: a\n", "cannot be read as a JSON array"},
      {std::string(100'000, '['), "cannot be read as a JSON array"},
      {"[null]", "in group 1, it is not an object"},
      {R"([{"minMember": 1, "minResource": {}}])", "in group 1, name is missing"},
      {R"([{"name": "a", "minResource": {}}])", R"(in group 1 ("a"), minMember is missing)"},
      {R"([{"name": "a", "minMember": 0}])", "minResource is missing"},
      {group_with(R"("name": 7)"), "name is missing or not a string"},
      {group_with(R"("minMember": -1)"), "minMember is"},
      {group_with(R"("minMember": 1.5)"), "minMember is"},
      {group_with(R"("minMember": "2")"), "minMember is"},
      {group_with(R"("minMember": 9223372036854775808)"), "minMember is"},
      {group_with(R"("minResource": [])"), "minResource is"},
      {group_with(R"("minResource": {"cpu": "-1m"})"), R"("cpu" is not a quantity)"},
      {group_with(R"("minResource": {"memory": "1GB"})"), R"("memory" is not a quantity)"},
      {group_with(R"("minResource": {"cpu": true})"), R"("cpu" is not a quantity)"},
      {group_with(R"("minResource": {"cpu": "9E"})"), R"("cpu" is "9E", which is too large)"},
      {group_with(R"("minResource": {"cpu": "1e400"})"), "too large"},
      {group_with(R"("minResource": {"memory": "5E"})"), R"(total of "memory" is too large)"},
      {R"([{"name": "a", )" + half + R"(, {"name": "b", )" + half + "]", R"(in group 2 ("b"), the gang's total)"},
      {R"([{"name": "a", )" + half + R"(, {"name": "a", )" + half + "]", "that of an earlier group"},
      {group_with(R"("labels": {"n": 1})"), R"(labels "n" is not a string)"},
      {group_with(R"("annotations": [])"), "annotations is not an object"},
      {group_with(R"("nodeSelector": {"gpu": true})"), R"(nodeSelector "gpu" is not a string)"},
      {group_with(R"("tolerations": {})"), "tolerations is not an array"},
      {group_with(R"("affinity": {"nodeAffinity": 1})"), "affinity.nodeAffinity is not an object"},
      {group_with(R"("topologySpreadConstraints": [{}, {"maxSkew": "1"}])"),
       "topologySpreadConstraints[1].maxSkew is not a whole number"},
  };
  for (const auto& [text, words] : faults) {
    const Membership result = declaring(text);
    EXPECT_FALSE(result.gang) << words;
    EXPECT_THAT(result.gang_warnings,
                ElementsAre(AllOf(HasSubstr("task-groups"), HasSubstr(words), SizeIs(Lt(300U)), Not(HasSubstr("\n")))));
  }
}

TEST(GangPolicy, SetsTheTimeoutAndTheStyle) {
  const Membership result = declaring(kOneGroup, " placeholderTimeoutInSeconds=60 \t gangSchedulingStyle=Hard\r\n");
  EXPECT_EQ(result.gang->timeout, seconds(60));
  EXPECT_EQ(result.gang->style, GangStyle::Hard);
  EXPECT_THAT(result.gang_warnings, IsEmpty());
  EXPECT_EQ(declaring(kOneGroup, "placeholderTimeoutInSeconds=9223372036854775807").gang->timeout,
            seconds(1'000'000'000));
}

TEST(GangPolicy, ABadItemIsSkippedWithItsFix) {
  const std::initializer_list<std::pair<std::string, std::string>> faults = {
      {"placeholderTimeoutSeconds=5", "Did you mean placeholderTimeoutInSeconds?"},
      {"gangschedulingstyle=Hard", "Did you mean gangSchedulingStyle?"},
      {"colour=red", "Use one of: placeholderTimeoutInSeconds, gangSchedulingStyle."},
      {"gangSchedulingStyle=hard", "Did you mean Hard?"},
      {"placeholderTimeoutInSeconds=5m", "Write seconds, such as 60."},
      {"placeholderTimeoutInSeconds=0", "Write seconds, such as 60."},
      {"Hard", "none around the = sign."},
      {"placeholderTimeoutInSeconds=5,gangSchedulingStyle=Hard", "none around the = sign."},
  };
  for (const auto& [item, fix] : faults) {
    const Membership result = declaring(kOneGroup, item);
    EXPECT_EQ(result.gang->timeout, seconds(900)) << item;
    EXPECT_EQ(result.gang->style, GangStyle::Soft) << item;
    EXPECT_THAT(result.gang_warnings, ElementsAre(AllOf(HasSubstr(item), EndsWith(fix))));
  }
}

TEST(GangPolicy, ManyBadItemsGiveFewWarningsAndHideNoGoodOne) {
  const Membership result = declaring(kOneGroup, "a b c d e f g gangSchedulingStyle=Hard");
  EXPECT_THAT(result.gang_warnings, SizeIs(4));
  EXPECT_EQ(result.gang->style, GangStyle::Hard);
}

TEST(Placeholder, KnowsItsGangAndOwnerAndIsNeverWarned) {
  const Membership result = decoded({.metadata = R"("labels": {"applicationId": "a", "spark-app-selector": "b"},
      "ownerReferences": [{"kind": "Job", "uid": "u-job"}, {"kind": "Pod", "uid": "u-driver"}],
      "annotations": {"yunikorn.apache.org/placeholder": "true", "yunikorn.apache.org/task-group-name": "a", )" +
                                                 gang_annotations(kOneGroup, "odd") + "}"})
                                .membership;
  EXPECT_TRUE(result.gang);
  EXPECT_EQ(result.task_group, "a");
  EXPECT_EQ(result.placeholder_owner, "u-driver");
  EXPECT_THAT(result.warnings, IsEmpty());
  EXPECT_THAT(result.gang_warnings, IsEmpty());
}

}  // namespace
}  // namespace alicorn::codec
