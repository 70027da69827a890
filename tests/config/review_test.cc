#include "config/review/review.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "config/queue_files.h"

namespace alicorn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::vector<std::string> spelled(const std::vector<ConfigProblem>& problems) {
  std::vector<std::string> lines;
  lines.reserve(problems.size());
  for (const ConfigProblem& problem : problems) lines.push_back(describe(problem, "f"));
  return lines;
}

std::vector<std::string> errors_in(std::string_view text) { return spelled(review_file(text).errors); }

void expect_warnings(std::initializer_list<Verdict> verdicts) {
  for (const auto& [text, warning] : verdicts) {
    SCOPED_TRACE(text);
    const Review review = review_file(text);
    EXPECT_THAT(spelled(review.errors), IsEmpty());
    if (warning == kValid) {
      EXPECT_THAT(spelled(review.warnings), IsEmpty());
    } else {
      EXPECT_THAT(spelled(review.warnings), ElementsAre(HasSubstr(std::string(warning))));
    }
  }
}

std::string open_queue(std::string_view keys) { return with_queue_a(fmt::format("submitacl: '*', {}", keys)); }

std::string open_tree_with_rules(std::string_view rules, std::string_view root_acl = "*") {
  return with_partition(
      fmt::format("placementrules: [{}], queues: [{{name: root, submitacl: '{}', queues: [{{name: a, adminacl: ann}}, "
                  "{{name: p, queues: [{{name: x, submitacl: '*'}}]}}]}}]",
                  rules, root_acl));
}

TEST(Warnings, OfTextAfterTheFirstDocument) {
  const std::string file = "  partitions:\n    - name: default\n      queues: [{name: root, submitacl: '*'}]\n";
  expect_warnings({
      {file + "\n# Lost\n- name: lost\n", "f:6: This line and all after it are ignored"},
      {file + "---\n---\npartitions: []\n", "f:6: This line and all after it are ignored"},
      {file + "---\n# Nothing\n", kValid},
      {file + "...\n", kValid},
  });
}

TEST(Warnings, OfResources) {
  expect_warnings({
      {open_queue("resources: {max: {vcore: 999, memory: 8Gi, nvidia.com/gpu: 0, hugepages-2Mi: 1Gi}}"), kValid},
      {open_queue("resources: {max: {cpu: 4}}"), "named \"cpu\", so this has no effect. Write vcore"},
      {open_queue("resources: {guaranteed: {GPU: 4}}"), "such as nvidia.com/gpu"},
      {open_queue("resources: {max: {Memory: 4Gi}}"), "Did you mean memory?"},
      {open_queue("resources: {max: {memory: 512}}"), "memory: 512 means 512 bytes"},
      {open_queue("resources: {max: {memory: 1073741824}}"), kValid},
      {open_queue("resources: {max: {vcore: 12000}}"), "12000 whole cores"},
      {open_queue("resources: {max: {vcore: 12000m}}"), kValid},
      {open_queue("resources: {max: {nvidia.com/gpu: 0}}"), "only zeros, so it limits nothing"},
      {open_queue("limits: [{users: [ann], maxresources: {cpu: 1}}]"), "Write vcore"},
      {open_queue("parent: true, childtemplate: {resources: {max: {memory: 512}}}"), "512 bytes"},
      {with_partition("nodesortpolicy: {resourceweights: {cpu: 1}}, queues: [{name: root, submitacl: '*'}]"), "vcore"},
  });
}

TEST(Warnings, OfProperties) {
  expect_warnings({
      {open_queue("properties: {priority.policy: FENCE, priority.offset: '-5', quota.preemption.delay: 0s}"), kValid},
      {open_queue("properties: {application.sort.polcy: fair}"), "Did you mean application.sort.policy?"},
      {open_queue("properties: {application.sort.policy: Fair}"), "so the default applies. Did you mean fair?"},
      {open_queue("properties: {preemption.delay: 30}"), "with a unit"},
      {open_queue("properties: {priority.offset: 3000000000}"), "is no value of priority.offset"},
      {open_queue("parent: true, childtemplate: {properties: {preemption.policy: disable}}"), "Did you mean disabled?"},
  });
}

TEST(Warnings, OfAccess) {
  expect_warnings({
      {with_queue_a("submitacl: 'ann,bob ops'"), kValid},
      {with_queue_a("submitacl: 'ann, bob'"), "so \"bob\" is taken for a group"},
      {with_queue_a("adminacl: 'ann,*'"), "write '*' alone"},
      {with_queue_a("maxapplications: 1"), "root admits nobody"},
      {with_partition("queues: [{name: a}, {name: b}]"), "root admits nobody"},
      {with_queues("{name: a, submitacl: ann}, {name: b, queues: [{name: c}]}"), "root.b admits nobody"},
  });
}

TEST(Warnings, OfNames) {
  const auto limited = [](std::string_view names) {
    return open_queue(fmt::format("limits: [{{users: [{}], maxapplications: 1}}]", names));
  };
  const auto filtered = [](std::string_view names) {
    return open_tree_with_rules(fmt::format("{{name: user, filter: {{groups: [{}]}}}}", names));
  };
  expect_warnings({
      {with_queue_a(R"(submitacl: '1st,auth0|42,"CN=ann, O=lab" "Data, Europe",CORP\ops')"), kValid},
      {with_queue_a("submitacl: 'CN=ann,O=lab'"), "are two users"},
      {with_queue_a(R"(submitacl: '"ann,raj')"), "taken for part of the name"},
      {with_queue_a(R"(submitacl: "ann\n")"), "with the white space around it"},
      {with_queue_a("submitacl: ' dev-*'"), "not for a pattern"},
      {limited("'9lives', 'CN=ann, O=lab', '*'"), kValid},
      {limited("'ann, raj'"), "make each an item"},
      {limited("'^svc'"), "not for a pattern"},
      {filtered("'ops|dev'"), kValid},
      {filtered("'auth0|42', ops"), kValid},
      {filtered("'auth0|42'"), "write '^auth0[|]42$'"},
      {filtered("'dev.*', ops"), "not for a pattern"},
  });
}

TEST(Warnings, OfRules) {
  expect_warnings({
      {open_tree_with_rules("{name: provided, create: true}, {name: tag, value: Namespace}, {name: fixed, value: a}"),
       kValid},
      {open_tree_with_rules("{name: tag, value: namespce}"), "Did you mean namespace?"},
      {open_tree_with_rules("{name: user, parent: {name: tag, value: team}}"), "labels are not tags"},
      {open_tree_with_rules("{name: tag, value: namespace, create: true}, {name: provided}"), "is never reached"},
      {open_tree_with_rules("{name: fixed, value: root.p.x}, {name: provided}", "bob"), "is never reached"},
      {open_tree_with_rules("{name: provided}, {name: Provided}"), "has tried the same queue"},
      {open_tree_with_rules("{name: fixed, value: root.p}"), "root.p is a parent"},
      {open_tree_with_rules("{name: user, filter: {type: deny}}, {name: provided}"), "denies everybody"},
      // A filter or an ACL lets some users through to the next rule.
      {open_tree_with_rules("{name: user, create: true, filter: {users: [ann]}}, {name: provided}"), kValid},
      {open_tree_with_rules("{name: fixed, value: a}, {name: provided}", "bob"), kValid},
  });
}

TEST(Warnings, OfPartitions) {
  const std::string queues = "queues: [{name: root, submitacl: '*'}]";
  expect_warnings({
      {with_partition(queues + "}, {name: gpu, " + queues), "No pod ever uses the partition \"gpu\""},
      {with_partition(queues + ", usergroupresolver: {type: LDAP}"), "Did you mean ldap?"},
      {open_queue("childtemplate: {maxapplications: 1}"), "is a leaf, so its childtemplate has no effect"},
      {"", "The file is empty"},
  });
}

TEST(Wrappers, AManifestsErrorsHaveTheManifestsLines) {
  constexpr std::string_view kManifests = R"(---
# Rendered by a template, which left the first document empty.
---
kind: Namespace
---
kind: ConfigMap
metadata: {name: yunikorn-configs}
data:
  kubernetes.qps: many
  queues.yaml: |
    partitions:
      - name: default
        name: again
        queues: [{name: root, submitacl: '*', colour: red}]
)";
  EXPECT_THAT(errors_in(kManifests),
              ElementsAre(StartsWith("f:9: In kubernetes.qps: \"many\" is not"),
                          StartsWith("f:13: The key \"name\" is already set on line 12."), StartsWith("f:14: ")));
}

TEST(Wrappers, OverridesAndThePolicyGroupChooseTheEntryAsInTheScheduler) {
  constexpr std::string_view kList = R"({"kind": "List", "items": [
    {"kind": "ConfigMap", "metadata": {"name": "yunikorn-defaults"},
     "data": {"service.policyGroup": "ours", "ours.yaml": "overridden: true", "queues.yaml": "unread: true"}},
    {"kind": "ConfigMap", "metadata": {"name": "yunikorn-configs"},
     "data": {"ours.yaml": "partitions:\n- name: default\n  queues: [{name: 'a b'}]"}}]})";
  EXPECT_THAT(errors_in(kList), ElementsAre(StartsWith("f:5: In line 3 of ours.yaml: ")));
}

TEST(Wrappers, HelmValuesHoldTheFileInEitherPlace) {
  EXPECT_THAT(errors_in("image: {}\nyunikornDefaults:\n  queues.yaml: |\n    partitions: 7\n"),
              ElementsAre(StartsWith("f:4: ")));
  EXPECT_THAT(errors_in("configuration: |\n  partitions: 7\n"), ElementsAre(StartsWith("f:2: ")));
  EXPECT_THAT(errors_in("yunikornDefaults:\n  queues.yaml:\n    partitions: []\n"),
              ElementsAre(HasSubstr("Put a | after the colon")));
  expect_warnings({{"yunikornDefaults: {queues.yml: x}", "The entry queues.yaml is missing"}});
}

TEST(Wrappers, WhatTheSchedulerWouldNotReadIsSaid) {
  EXPECT_THAT(errors_in("kind: Deployment"), ElementsAre(HasSubstr("None of these objects is a ConfigMap")));
  EXPECT_THAT(errors_in("{kind: ConfigMap, metadata: {name: yunikorn-configs}, binaryData: {queues.yaml.gz: AAAA}}"),
              ElementsAre(StartsWith("f:1: In queues.yaml.gz: This is not complete gzip data.")));
  expect_warnings({{fmt::format("{{kind: ConfigMap, metadata: {{name: mine}}, data: {{queues.yaml: \"{}\"}}}}",
                                open_queue("parent: false")),
                    "A ConfigMap named \"mine\" has no effect"}});
}

}  // namespace
}  // namespace alicorn
