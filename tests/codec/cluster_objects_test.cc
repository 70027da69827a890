#include <gmock/gmock.h>

#include <initializer_list>
#include <limits>
#include <string>
#include <utility>

#include "codec/kinds.h"
#include "codec/objects.h"

namespace alicorn::codec {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Lt;
using testing::SizeIs;

TEST(Node, AKubeletIsTakenToHaveAFeatureThatItsVersionCannotDeclare) {
  const auto features_of = [](const std::string& version) {
    return decode_text(
               R"({"metadata": {"name": "n1"}, "status": {"nodeInfo": {"kubeletVersion": ")" + version + "\"}}}",
               decode_node)
        .declared_features;
  };
  EXPECT_THAT(features_of("v1.35.2-eks-1"), testing::ElementsAre("UserNamespacesHostNetworkSupport"));
  EXPECT_THAT(features_of("v1.34.3"), testing::IsEmpty());
  EXPECT_THAT(features_of("v1.36.0"), testing::IsEmpty());
}

TEST(Node, ReadsWhatDecidesWhichPodsFit) {
  const std::string node = R"({
      "metadata": {"name": "n1", "labels": {"zone": "a"}},
      "spec": {"unschedulable": true, "taints": [{"key": "a", "effect": "NoSchedule"},
               {"key": "b", "effect": "PreferNoSchedule"}, {"key": "c", "value": "1", "effect": "NoExecute"}]},
      "status": {"capacity": {"cpu": "8"}, "declaredFeatures": ["NoPodNeedsThis", "UserNamespacesHostNetworkSupport"],
                 "allocatable": {"cpu": "7500m", "memory": "1Ki", "pods": "110", "a.io/none": "0", "a.io/odd": "-1"}}})";
  EXPECT_EQ(decode_text(node, decode_node),
            (NodeSpec{.name = "n1",
                      .labels = {{"zone", "a"}},
                      .taints = {{.key = "a"}, {.key = "c", .value = "1", .effect = TaintEffect::NoExecute}},
                      .soft_taints = {{.key = "b", .effect = TaintEffect::PreferNoSchedule}},
                      .cordoned = true,
                      .capacity = {{"vcore", 7500}, {"memory", 1024}, {"pods", 110}, {"a.io/none", 0}, {"a.io/odd", 0}},
                      .declared_features = {"UserNamespacesHostNetworkSupport"}}));
  EXPECT_EQ(decode_text(node, decode_deleted_node).name, "n1");
  EXPECT_EQ(decode_text(R"({"metadata": {"name": "n1"}})", decode_node), NodeSpec{.name = "n1"});
}

TEST(ConfigMap, DecodesBinaryData) {
  EXPECT_EQ(decode_text(R"({"data": {"a": "x\n"}, "binaryData": {"b.gz": "AP8+"}})", decode_config_map),
            (ConfigMapData{.data = {{"a", "x\n"}}, .binary_data = {{"b.gz", std::string("\0\xff>", 3)}}}));
  EXPECT_EQ(decode_text("{}", decode_config_map), ConfigMapData{});
}

NamespaceSpec annotated(std::initializer_list<std::pair<std::string, std::string>> annotations) {
  boost::json::object members;
  for (const auto& [key, value] : annotations) members["yunikorn.apache.org/" + key] = value;
  return decode_text(R"({"metadata": {"name": "team", "uid": "u-2", "labels": {"a": "1"}, "annotations": )" +
                         boost::json::serialize(members) + "}}",
                     decode_namespace);
}

TEST(Namespace, ReadsItsQuota) {
  EXPECT_EQ(annotated({{"parentqueue", "root.Teams"},
                       {"namespace.quota", R"({"cpu": "1.5", "memory": "1Ki", "nvidia.com/gpu": "0"})"},
                       {"namespace.guaranteed", R"({"cpu": "1"})"},
                       {"namespace.maxApps", "7"}}),
            (NamespaceSpec{.name = "team",
                           .uid = "u-2",
                           .labels = {{"a", "1"}},
                           .parent_queue = "root.Teams",
                           .quota = {.max = {{"vcore", 1500}, {"memory", 1024}, {"nvidia.com/gpu", 0}},
                                     .guaranteed = {{"vcore", 1000}},
                                     .max_applications = 7}}));
  EXPECT_EQ(decode_text(R"({"metadata": {"name": "team"}})", decode_deleted_namespace).name, "team");
}

TEST(Namespace, ABareNumberIsAQuantity) {
  EXPECT_EQ(
      annotated({{"namespace.quota", R"({"cpu": 1.1, "memory": 9007199254740993, "a": 1e3, "b": 1e300})"}}).quota.max,
      (ResourceMap{
          {"vcore", 1100}, {"memory", 9'007'199'254'740'993}, {"a", 1000}, {"b", std::numeric_limits<Amount>::max()}}));
}

TEST(Namespace, OfARepeatedKeyTheLastCounts) {
  EXPECT_EQ(annotated({{"namespace.quota", R"({"cpu": "1", "cpu": "2"})"}}).quota.max, (ResourceMap{{"vcore", 2000}}));
}

TEST(Namespace, ABadAnnotationIsIgnoredWholeAndAlone) {
  const std::initializer_list<std::string> texts = {"{",
                                                    "null",
                                                    "[]",
                                                    "4",
                                                    "{}",
                                                    R"({"cpu": "0"})",
                                                    R"({"cpu": "1", "memory": "lots"})",
                                                    R"({"cpu": "1", "a": -1})",
                                                    R"({"cpu": null})",
                                                    R"({"cpu": {"a": 1}})",
                                                    std::string(200'000, '['),
                                                    "{\"" + std::string(200'000, 'k') + "\": true}"};
  for (const std::string& text : texts) {
    const NamespaceSpec spec = annotated({{"namespace.quota", text}, {"namespace.guaranteed", R"({"cpu": "1"})"}});
    EXPECT_EQ(spec.quota, (Quota{.guaranteed = {{"vcore", 1000}}})) << text;
    EXPECT_THAT(spec.warnings, ElementsAre(AllOf(HasSubstr("namespace.quota is ignored"), SizeIs(Lt(300U))))) << text;
  }
}

TEST(Namespace, TheApplicationCountIsAWholeNumber) {
  for (const std::string text : {"-1", "1.5", "many", "99999999999999999999"}) {
    const NamespaceSpec spec = annotated({{"namespace.maxApps", text}});
    EXPECT_EQ(spec.quota, Quota{}) << text;
    EXPECT_THAT(spec.warnings, ElementsAre(AllOf(HasSubstr("maxApps is ignored"), HasSubstr(text))));
  }
  EXPECT_THAT(annotated({{"namespace.maxApps", "0"}}).warnings, IsEmpty());
}

TEST(Namespace, TheDeprecatedMaximumsCountOnlyWithoutAQuota) {
  EXPECT_EQ(annotated({{"namespace.max.cpu", "2"}, {"namespace.max.memory", "0"}}).quota.max,
            (ResourceMap{{"vcore", 2000}, {"memory", 0}}));

  const NamespaceSpec both = annotated({{"namespace.max.cpu", "2"}, {"namespace.quota", R"({"memory": "1"})"}});
  EXPECT_EQ(both.quota.max, (ResourceMap{{"memory", 1}}));
  EXPECT_THAT(both.warnings, ElementsAre(HasSubstr("max.cpu is ignored")));

  const NamespaceSpec useless = annotated({{"namespace.max.cpu", "two"}, {"namespace.max.memory", "0"}});
  EXPECT_EQ(useless.quota, Quota{});
  EXPECT_THAT(useless.warnings, ElementsAre(HasSubstr("max.cpu is ignored"), HasSubstr("max.memory is ignored")));
}

TEST(WatchedKinds, HaveOneRowForEachSourceInItsOrder) {
  EXPECT_TRUE(std::ranges::equal(watched_kinds(), kSources, {}, &Kind::source));
}

}  // namespace
}  // namespace alicorn::codec
