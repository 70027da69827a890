#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>

#include "base/limits.h"
#include "codec/objects.h"

namespace alicorn::codec {
namespace {

using testing::ElementsAre;
using testing::SizeIs;

std::string preferring(const std::string& nodes, const std::string& near, const std::string& apart) {
  return fmt::format(R"("affinity": {{"nodeAffinity": {{"{0}": [{1}]}}, "podAffinity": {{"{0}": [{2}]}},
                                      "podAntiAffinity": {{"{0}": [{3}]}}}})",
                     "preferredDuringSchedulingIgnoredDuringExecution", nodes, near, apart);
}

constexpr const char* kPreferredNode =
    R"({"weight": 7, "preference": {"matchExpressions": [{"key": "k#", "operator": "Exists"}]}})";
constexpr const char* kPreferredPod = R"({"weight": 9, "podAffinityTerm": {"topologyKey": "k#", "labelSelector": {}}})";

TEST(Preferences, OursAreTheSameOnceBoundAndAnotherSchedulersAreOnlyAboutPods) {
  TestPod pod = {.spec = preferring(numbered(1, kPreferredNode) + R"(, {"weight": 1, "preference": {}})",
                                    numbered(1, kPreferredPod), numbered(1, kPreferredPod)) +
                         R"(, "topologySpreadConstraints": [{"whenUnsatisfiable": "DoNotSchedule"},
                             {"whenUnsatisfiable": "ScheduleAnyway", "topologyKey": "zone", "maxSkew": 2}])"};
  const AffinityTerm term = {.selector = {.namespaces = {"team"}}, .topology_key = "k1"};
  const PreferencesSpec expected = {
      .nodes = {{.weight = 7, .term = {.labels = {{.key = "k1", .op = Operator::Exists}}}}},
      .pods = {{.weight = 9, .term = term}, {.weight = -9, .term = term}},
      .spread = {
          {.selector = {.labels = matching_nothing(), .namespaces = {"team"}}, .topology_key = "zone", .max_skew = 2}}};
  EXPECT_EQ(*decoded(pod).preferences, expected);
  pod.spec += R"(, "nodeName": "n1")";
  EXPECT_EQ(*decoded(pod).preferences, expected);
  pod.scheduler = "other";
  EXPECT_EQ(*decoded(pod).preferences, PreferencesSpec{.pods = expected.pods});
}

TEST(Preferences, AnotherSchedulersPodHasItsRequiredAffinity) {
  const PodSpec pod = decoded({.spec = R"("nodeName": "n1", "affinity": {"podAffinity": {
      "requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone", "labelSelector": {}}]}})",
                               .scheduler = "other"});
  EXPECT_THAT(pod.peer_rules->affinity,
              ElementsAre(AffinityTerm{.selector = {.namespaces = {"team"}}, .topology_key = "zone"}));
}

TEST(Preferences, ThosePastTheLimitsAreLeftOutWholeAndHoldNoPod) {
  const std::string values = numbered(limits::kSelectorValues + limits::kPreferredNodeValues, R"("v#")");
  const std::string huge_node =
      R"({"weight": 1, "preference": {"matchExpressions": [{"key": "k", "values": [)" + values + "]}]}},";
  const std::string huge_pod = R"({"weight": 1, "podAffinityTerm": {"namespaces": [)" + values + "]}},";
  const PodSpec pod =
      decoded({.spec = preferring(huge_node + numbered(100, kPreferredNode), huge_pod + numbered(40, kPreferredPod),
                                  numbered(40, kPreferredPod))});
  EXPECT_EQ(*pod.unsupported, "");
  ASSERT_THAT(pod.preferences->nodes, SizeIs(limits::kPreferredTerms));
  ASSERT_THAT(pod.preferences->pods, SizeIs(limits::kPreferredTerms));
  EXPECT_EQ(pod.preferences->nodes.front().weight, 7);
  EXPECT_EQ(pod.preferences->pods.front().weight, 9);
}

}  // namespace
}  // namespace alicorn::codec
