#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "webhook/reviewing.h"

namespace alicorn::webhook {
namespace {

using testing::HasSubstr;

std::string file_with(std::string_view children) {
  return fmt::format("partitions: [{{name: default, queues: [{{name: root, submitacl: '*', queues: [{}]}}]}}]",
                     children);
}

struct ConfigWrite {
  std::string_view name = kOverridesConfigMap;
  std::string_view space = "yunikorn";
  StringMap data;
  StringMap defaults;
  bool data_unchanged = false;
};

boost::json::object verdict_on(const ConfigWrite& write) {
  ClusterState cluster = cluster_with({});
  cluster.config_maps[std::string(kDefaultsConfigMap)] = {.data = write.defaults};
  boost::json::object map;
  map["metadata"].emplace_object()["name"] = write.name;
  boost::json::object& data = map["data"].emplace_object();
  for (const auto& [key, value] : write.data) data[key] = value;
  const std::string text = boost::json::serialize(map);
  return verdict_in(post(cluster, kValidatePath,
                         review_of("ConfigMap", write.space, {.name = "ann"}, text, write.data_unchanged ? text : "")));
}

const StringMap kBadQueues = {{"queues.yaml", file_with("{name: a}, {name: a}")}};

TEST(ConfigMap, IsRefusedIfTheSchedulerWouldRefuseIt) {
  EXPECT_THAT(refusal_in(verdict_on({.data = kBadQueues})), HasSubstr("yunikorn-configs"));
  EXPECT_THAT(refusal_in(verdict_on({.name = kDefaultsConfigMap, .data = kBadQueues})), HasSubstr("yunikorn-defaults"));
  EXPECT_THAT(refusal_in(verdict_on({.data = {{"kubernetes.qps", "many"}}})), HasSubstr("kubernetes.qps"));
  EXPECT_THAT(refusal_in(verdict_on({.data = {{"other.yaml", "["}}, .defaults = {{"service.policyGroup", "other"}}})),
              HasSubstr("other.yaml"));
}

TEST(ConfigMap, IsAllowedIfTheFaultIsNotItsDoing) {
  EXPECT_EQ(refusal_in(verdict_on({.name = "unrelated", .data = kBadQueues})), "");
  EXPECT_EQ(refusal_in(verdict_on({.space = "team", .data = kBadQueues})), "");
  EXPECT_EQ(refusal_in(verdict_on({.data = kBadQueues, .data_unchanged = true})), "");
  EXPECT_EQ(refusal_in(verdict_on({.data = {{"queues.yaml", file_with("")}}, .defaults = kBadQueues})), "");

  const auto verdict = verdict_on({.data = {{"log.level", "debug"}}, .defaults = kBadQueues});
  EXPECT_EQ(refusal_in(verdict), "");
  EXPECT_THAT(text_of(verdict.at("warnings").at(0)), HasSubstr("until yunikorn-defaults is mended"));
}

TEST(ConfigMap, GetsWarningsThatTheApiServerPassesOn) {
  EXPECT_FALSE(verdict_on({.data = {{"queues.yaml", file_with("{name: a}")}}}).contains("warnings"));
  const auto of_setting = verdict_on({.data = {{"admissionController.accessControl.externalUsers", "(\n("}}});
  EXPECT_THAT(text_of(of_setting.at("warnings").at(0)),
              testing::AllOf(HasSubstr("externalUsers"), testing::Not(HasSubstr("\n"))));

  std::string children;
  for (int i = 0; i < 100; ++i) children += fmt::format("{{name: q{}, resources: {{max: {{cpu: 4}}}}}},\n ", i);
  const auto warnings = verdict_on({.data = {{"queues.yaml", file_with(children)}}}).at("warnings").as_array();
  std::size_t size = 0;
  for (const boost::json::value& warning : warnings) size += warning.as_string().size();
  EXPECT_LE(size, 4096U);
  EXPECT_THAT(text_of(warnings.front()), HasSubstr("Write vcore"));
  EXPECT_THAT(text_of(warnings.back()), HasSubstr(fmt::format("And {} more", 101 - warnings.size())));
}

}  // namespace
}  // namespace alicorn::webhook
