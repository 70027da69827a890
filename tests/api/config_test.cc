#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "api/scene.h"
#include "api/yaml.h"
#include "config/load_queue_file.h"

namespace alicorn::api {
namespace {

class ConfigRoutes : public Scene {
 protected:
  std::string config(std::string accept) const {
    return send({.target = "/ws/v1/config", .headers = {{"accept", std::move(accept)}}}).body;
  }

  boost::json::value verdict(std::string text) const {
    const http::Response response = send({.method = "POST", .target = "/ws/v1/validate-conf", .body = std::move(text)});
    EXPECT_EQ(response.status, http::Status::Ok);
    return parsed(response.body);
  }
};

TEST_F(ConfigRoutes, JsonKeepsTheFilesSpelling) {
  const std::string text = config("application/json");
  EXPECT_TRUE(text.ends_with('}'));
  EXPECT_EQ(parsed(text).at("Checksum"), view_.configuration->queues->checksum.c_str());
  EXPECT_EQ(parsed(text).at_pointer("/Partitions/0/Preemption"), parsed(R"({"Enabled": false})"));
  EXPECT_EQ(parsed(text).at_pointer("/Partitions/0/Queues/0/Queues/0"), parsed(R"({
    "Name": "ETL", "Parent": true, "Resources": {"Max": {"vcore": "4"}}, "Properties": {"Owner": "no"},
    "ChildTemplate": {"Resources": {}}, "Limits": [{"Limit": "", "Users": ["ann"], "MaxApplications": 3}]})"));
}

TEST_F(ConfigRoutes, AnyOtherAcceptGetsYaml) {
  EXPECT_THAT(config("application/json, */*"), testing::EndsWith(R"(
    - name: ETL
      parent: true
      resources:
        max:
          vcore: "4"
      properties:
        Owner: "no"
      limits:
      - limit: ""
        users:
        - ann
        maxapplications: 3
  placementrules:
  - name: provided
    filter:
      type: deny
      users:
      - guest
  - name: tag
    create: true
    parent:
      name: fixed
      value: root.etl
    value: Namespace
  preemption:
    enabled: false
  nodesortpolicy:
    type: binpacking
    resourceweights:
      memory: 0.5
      vcore: 2
- name: spare
  queues:
  - name: root
    parent: true
    queues:
    - name: idle
checksum: )" + to_yaml(view_.configuration->queues->checksum.c_str()) +
                                                                 R"(extra:
  log.level: INFO
deadlockdetectionenabled: false
deadlocktimeoutseconds: 60
)"));
}

void expect_yaml_keeps(const std::string& text) {
  const boost::json::object queue = {{"name", "root"}, {"properties", boost::json::object{{text, text}}}};
  const boost::json::object partition = {{"name", "default"}, {"queues", boost::json::array(1, queue)}};
  const std::string yaml = to_yaml(boost::json::object{{"partitions", boost::json::array(1, partition)}});
  const auto file = load_queue_file(yaml);
  ASSERT_TRUE(file) << yaml;
  EXPECT_EQ((*file)->default_partition().root.properties.text, (StringMap{{text, text}})) << yaml;
}

TEST(Yaml, AwkwardTextReadsBackAsItself) {
  const std::vector<std::string> pieces = {"a",
                                           "null",
                                           "4",
                                           " ",
                                           "\t",
                                           "\n",
                                           "\r",
                                           ": ",
                                           "- ",
                                           "#",
                                           "'",
                                           "\"",
                                           "\\",
                                           "*",
                                           "<<",
                                           "\x1b",
                                           "\x7f",
                                           "\u0085",
                                           "\u2028",
                                           "\ufeff",
                                           "é",
                                           "😀",
                                           std::string(1, '\0'),
                                           std::string(1100, 'x'),
                                           "\uffff"};
  for (const std::string& first : pieces) {
    expect_yaml_keeps(first);
    for (const std::string& second : pieces) expect_yaml_keeps(first + second);
  }
}

TEST(Yaml, ReplacesBytesThatAreNotUtf8) { EXPECT_EQ(to_yaml(boost::json::array(1, "a\xff")), "- \"a\ufffd\"\n"); }

TEST_F(ConfigRoutes, ValidationNeedsNoRunningConfigurationAndRefusesWith200) {
  view_ = {};
  EXPECT_EQ(verdict(""), parsed(R"({"allowed": true})"));
  const auto refused = verdict("partitions:\n  - name: default\n    colour: red\n");
  EXPECT_EQ(refused.at("allowed"), false);
  EXPECT_THAT(refused.at("reason").as_string().c_str(), testing::HasSubstr("queues.yaml:3: "));
  EXPECT_EQ(verdict("\xff\xfe\x01: [").at("allowed"), false);
}

}  // namespace
}  // namespace alicorn::api
