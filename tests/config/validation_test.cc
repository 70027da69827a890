#include <gmock/gmock.h>

#include "config/queue_files.h"

namespace alicorn {
namespace {

TEST(Validation, Keys) {
  expect_verdicts({
      {"checksum: abc\n" + with_root(""), kValid},
      {"checksum: [a]\n" + with_root(""), "checksum must be text, but is a list"},
      {"partition: []", "\"partition\" is not a key of a queue file. Did you mean partitions?"},
      {"just words", "a queue file must be a mapping"},
      {with_root("submitACL: '*'"), "Did you mean submitacl?"},
      {with_root("colour: red"), "Use one of: name, parent, resources,"},
      {with_queue_a("resources: {maximum: {}}"), "is not a key of resources"},
      {with_queue_a("childtemplate: {submitacl: x}"), "is not a key of childtemplate"},
      {with_partition("queues: [], preemption: {enable: true}"), "Did you mean enabled?"},
      {with_partition("queues: [], nodesortpolicy: fair"), "nodesortpolicy must be a mapping"},
      {with_queue_a("properties: {anything: goes}"), kValid},
      {with_queue_a("properties: {a: [b]}"), "must be text"},
      {with_queue_a("parent: 'true'"), "must be true or false, but is the text \"true\""},
      {with_queue_a("maxapplications: -1"), "must be a count"},
      {with_queue_a("name: b"), "The key \"name\" is already set on line 1"},
      {with_queues("{}"), "An item of queues is empty"},
      {with_queues("a"), "An item of queues must be a mapping"},
      {with_queues("~, {name: a, resources: ~, limits: , parent: null}"), kValid},
  });
}

TEST(Validation, Partitions) {
  const std::string limits = "limits: [{users: [ann], maxresources: {vcore: 1}}]";
  expect_verdicts({
      {"", kValid},
      {"# nothing yet\n", "no partition named default"},
      {"partitions: [{name: gpu, queues: []}]", "no partition named default"},
      {"partitions: [{name: gpu, queues: []}, {name: DEFAULT, queues: []}]", kValid},
      {"partitions: [{queues: []}, {name: Default, queues: []}]", "\"default\" is already defined"},
      {"partitions: [{queues: []}, {name: a, queues: []}, {name: A, queues: []}]", "\"A\" is already defined"},
      {"partitions: [{queues: []}, {name: gpu, queues: [{name: '?'}]}]", "not a valid name"},
      {with_partition("name: default"), "has no queues"},
      {with_partition("queues: "), "has no queues"},
      {with_partition(limits + ", queues: [{name: root, " + limits + "}]"), kValid},
      {with_partition(limits + ", queues: [{name: root, limits: [{users: [ann], maxresources: {vcore: 1000m}}]}]"),
       "limits differ from those of root"},
      {with_partition("limits: [{users: [ann]}], queues: []"), "A limit of root limits nothing"},
      {with_partition("queues: [], nodesortpolicy: {type: Fair}"), "Did you mean fair?"},
      {with_partition("queues: [], nodesortpolicy: {resourceweights: {vcore: 0, memory: }}"), kValid},
      {with_partition("queues: [], nodesortpolicy: {resourceweights: {vcore: -0.5}}"), "weight of vcore is negative"},
      {with_partition("queues: [], nodesortpolicy: {resourceweights: {vcore: .inf}}"), "must be a finite number"},
  });
}

TEST(Validation, QueueNames) {
  expect_verdicts({
      {with_queues("{name: 'aZ0_:#/@-'}, {name: " + repeated("x", 64) + "}"), kValid},
      {with_queues("{name: " + repeated("x", 65) + "}"), "not a valid name for a queue in root"},
      {with_queues("{name: a.b}"), "Leave out the dots"},
      {with_queues(R"({name: "a\n"})"), R"("a\n" is not a valid name)"},
      {with_queues("{name: ''}"), "not a valid name"},
      {with_queues("{parent: true}"), "A queue in root has no name"},
      {with_queues("{name: ml}, {name: ML}"), "root.ML is already defined"},
      {with_queue_a("queues: [{name: a}]"), kValid},
  });
}

TEST(Validation, Acls) {
  expect_verdicts({
      {with_root("submitacl: 'ann,raj ops', adminacl: ' '"), kValid},
      {with_root("submitacl: 'ann, raj ops'"), "The submitacl of root has more than one space"},
      {with_root("adminacl: 'a  b'"), "The adminacl of root has more than one space"},
      {with_root(R"(submitacl: '"a b" "c d"')"), kValid},
      {with_root(R"(submitacl: '"a b" "c d')"), "in double quotes"},
      {with_root("submitacl: ' a b'"), "more than one space"},
      {with_root("submitacl: 'a b '"), "more than one space"},
      {with_root(R"(submitacl: "a\tb c")"), "more than one space"},
  });
}

TEST(Validation, ApplicationCounts) {
  expect_verdicts({
      {with_queue_a("maxapplications: 5, queues: [{name: b, maxapplications: 5}, {name: c, maxapplications: 5}]"),
       kValid},
      {with_queue_a("maxapplications: 5, queues: [{name: b, maxapplications: 6}]"),
       "root.a.b allows 6 applications, but its parent root.a allows 5."},
      {with_queue_a("maxapplications: 5, queues: [{name: b, maxapplications: 0}]"), "any number of applications"},
      {with_root("maxapplications: 5, queues: [{name: b}]"), "any number of applications"},
  });
}

// A line of descent: root.a, root.a.b and root.a.b.c.
std::string with_resources(std::string_view a, std::string_view b, std::string_view c = "") {
  return with_queue_a(fmt::format(
      "resources: {{{}}}, queues: [{{name: b, resources: {{{}}}, queues: [{{name: c, resources: {{{}}}}}]}}]", a, b,
      c));
}

TEST(Validation, Maxima) {
  expect_verdicts({
      {with_root("resources: {}"), kValid},
      {with_root("resources: {max: {}}"), "root cannot have a max"},
      {with_root("resources: {guaranteed: {vcore: 1}}"), "root cannot have a guarantee"},
      {with_queue_a("resources: {max: {vcore: 0.5}}"), "root.a sets vcore to \"0.5\", which is not a quantity"},
      {with_queue_a("resources: {guaranteed: {memory: 8Ei}}"), "which is too large"},
      {with_queue_a("resources: {max: {memory: }}"), "not a quantity"},
      {with_resources("max: {vcore: 4}, guaranteed: {vcore: 4000m, memory: 1Gi}", ""), kValid},
      {with_resources("max: {vcore: 4}, guaranteed: {vcore: 4001m}", ""),
       "guaranteed 4.001 cores, but its max is 4 cores"},
      {with_resources("max: {vcore: 4}", "max: {vcore: 4, memory: 1Ti}"), kValid},
      {with_resources("max: {vcore: 4}", "max: {memory: 1}", "max: {vcore: 5}"),
       "root.a.b.c has a max of 5 cores, but root.a above it has 4 cores"},
      {with_queues("{name: a, resources: {max: {vcore: 1}}}, {name: b, resources: {max: {vcore: 2}}}"), kValid},
      {with_queues("{name: root, resources: {max: {vcore: 1}, guaranteed: {vcore: 2}}}"), "root.root is guaranteed"},
  });
}

TEST(Validation, Guarantees) {
  const std::string two = "queues: [{name: b, resources: &r {guaranteed: {memory: 7Ei}}}, {name: c, resources: *r}]";
  expect_verdicts({
      {with_resources("guaranteed: {vcore: 2}", "guaranteed: {vcore: 2, memory: 1}"), kValid},
      {with_resources("guaranteed: {vcore: 2}", "guaranteed: {vcore: 3}"),
       "The queues in root.a are guaranteed 3 cores in all, but root.a has a guarantee of 2 cores"},
      {with_resources("guaranteed: {vcore: 2}", "", "guaranteed: {vcore: 3}"), "root.a has a guarantee of 2"},
      {with_resources("guaranteed: {vcore: 2}", "guaranteed: {memory: 0}", "guaranteed: {vcore: 3}"), "guarantee of 2"},
      {with_resources("guaranteed: {vcore: 2}", "guaranteed: {memory: 1}", "guaranteed: {vcore: 3}"), kValid},
      {with_resources("max: {vcore: 2}", "", "guaranteed: {vcore: 3}"), "root.a has a max of 2"},
      {with_queue_a(two), kValid},
      {with_queue_a("resources: {max: {memory: 9223372036854775807}}, " + two), "guaranteed over 8Ei"},
  });
}

TEST(Validation, Templates) {
  expect_verdicts({
      {with_root("childtemplate: {resources: {max: {vcore: x}}}"), "The childtemplate of root sets vcore"},
      {with_queue_a("parent: true, childtemplate: {resources: {guaranteed: {vcore: x}}}"), "childtemplate of root.a"},
      {with_queue_a("childtemplate: {resources: {max: {vcore: x}}}"), kValid},
      {with_root("childtemplate: {resources: {max: {vcore: ''}}}"), kValid},
      {with_root("childtemplate: {resources: {max: {vcore: 1}, guaranteed: {vcore: 2}}}"), kValid},
  });
}

std::string with_limits(std::string_view limits) {
  return with_queue_a(fmt::format("maxapplications: 9, resources: {{max: {{vcore: 9}}}}, limits: [{}]", limits));
}

TEST(Validation, Limits) {
  expect_verdicts({
      {with_limits("{users: [ann, 'pc$', '*'], groups: [ann, '*'], maxapplications: 9}"), kValid},
      {with_limits("{maxapplications: 1}"), "applies to nobody"},
      {with_limits("{users: ['1ann', '1042', 12-ab@c.test, auth0|42], groups: [a@b], maxapplications: 1}"), kValid},
      {with_limits("{users: [1ann], maxapplications: 1}"), "If it is a name, put it in quotes"},
      {with_limits("{groups: [1e5], maxapplications: 1}"), "\"1e5\" in groups looks like a number"},
      {with_limits("{users: [''], maxapplications: 1}"), "has an empty user name"},
      {with_limits("&l {users: [ann], maxapplications: 1}, *l"), "already has a limit for the user \"ann\""},
      {with_limits("{users: [ann, Ann], maxapplications: 1}"), kValid},
      {with_limits("{groups: [ops, '*', '*'], maxapplications: 1}"), "already has a limit for the group \"*\""},
      {with_limits("{users: ['*'], maxapplications: 1}, {users: [ann], maxapplications: 1}"), "comes after the \"*\""},
      {with_limits("{groups: ['*', ops], maxapplications: 1}"), "comes after the \"*\""},
      {with_limits("{users: [ann], groups: ['*'], maxapplications: 1}"), "but no named group"},
      {with_limits("{users: [ann], maxresources: {vcore: 1.5}}"), "not a quantity"},
      {with_limits("{users: [ann], maxresources: {vcore: 0}, maxapplications: 1}"), "only zeros"},
      {with_limits("{users: [ann], maxresources: {vcore: 0, memory: 1Ti}}"), kValid},
      {with_limits("{users: [ann], maxresources: {}, maxapplications: 0}"), "limits nothing"},
      {with_limits("{users: [ann], maxapplications: 10}"), "allows 10 applications, but the queue allows 9"},
      {with_limits("{users: [ann], maxresources: {vcore: 10}}"), "allows 10 cores, but the queue's max is 9 cores"},
  });
}

// One limit, or none, on each of root, root.a and root.a.b.
std::string with_nested_limits(std::string_view root, std::string_view a, std::string_view b) {
  const auto list = [](std::string_view keys) { return keys.empty() ? "[]" : fmt::format("[{{{}}}]", keys); };
  return with_root(fmt::format("limits: {}, queues: [{{name: a, limits: {}, queues: [{{name: b, limits: {}}}]}}]",
                               list(root), list(a), list(b)));
}

TEST(Validation, NestedLimits) {
  const std::string_view ann_2 = "users: [ann], maxresources: {vcore: 2}";
  const std::string_view ann_3 = "users: [ann], maxresources: {vcore: 3}";
  const std::string_view all_2 = "users: ['*'], maxresources: {vcore: 2}";
  const std::string_view ann_apps = "users: [ann], maxapplications: 2";
  expect_verdicts({
      {with_nested_limits(ann_3, ann_2, ann_2), kValid},
      {with_nested_limits(ann_2, "", ann_3), "root.a.b allows the user \"ann\" 3 cores, but root above it"},
      {with_nested_limits(ann_2, "users: [ann], maxresources: {memory: 1}", ann_3), "but root above it"},
      {with_nested_limits(all_2, "", ann_3), "root above it allows \"*\" only 2"},
      {with_nested_limits(ann_3, all_2, ann_3), kValid},
      {with_nested_limits(ann_2, "", "users: [raj, '*'], groups: [ann], maxresources: {vcore: 3}"), kValid},
      {with_nested_limits(ann_apps, "", "users: [ann], maxapplications: 3"), "3 applications"},
      {with_nested_limits(ann_apps, "", ann_2), "any number of applications"},
      {with_nested_limits(ann_2, "", ann_apps), kValid},
      {with_nested_limits("groups: [ops, '*'], maxapplications: 2", "", "groups: [dev], maxapplications: 3"),
       "the group \"dev\" 3 applications"},
      {with_queues("{name: a, limits: [{users: [ann], maxapplications: 1}]}, "
                   "{name: b, limits: [{users: [ann], maxapplications: 2}]}"),
       kValid},
  });
}

std::string with_rule(std::string_view keys) {
  return with_partition(
      fmt::format("placementrules: [{{{}}}], queues: [{{name: Leaf}}, {{name: marked, parent: true}}, "
                  "{{name: unmarked, queues: [{{name: leaf}}]}}]",
                  keys));
}

TEST(Validation, Rules) {
  expect_verdicts({
      {with_rule("name: Provided"), kValid},
      {with_rule("create: true"), "has no name"},
      {with_rule("name: usr"), "Did you mean user?"},
      {with_rule("name: user, parent: {name: a-b}"), "\"a-b\" is not a placement rule"},
      {with_rule("name: recovery"), "is built in"},
      {with_rule("name: tag"), "tag rule has no value"},
      {with_rule("name: fixed, value: ''"), "fixed rule has no value"},
      {with_rule("name: fixed, value: a..b, create: true"), "not a valid queue for a fixed rule"},
      {with_rule("name: fixed, value: root.leaf, parent: {name: fixed, value: marked}"), "cannot have a parent rule"},
      {with_rule("name: fixed, value: ROOT.leaf, parent: {name: user}"), "cannot have a parent rule"},
      {with_rule("name: fixed, value: rootless, parent: {name: user}"), kValid},
  });
}

TEST(Validation, Filters) {
  expect_verdicts({
      {with_rule("name: user, filter: {type: DENY, users: ['^a.*'], groups: [a.b]}"), kValid},
      {with_rule("name: user, filter: {type: block}"), "not a type of filter"},
      {with_rule("name: user, filter: {users: ['*']}"), "Leave the list out to mean everybody"},
      {with_rule("name: user, parent: {name: user, filter: {groups: ['(a']}}"), "not a regular expression"},
      {with_rule("name: user, filter: {groups: [a@b]}"), kValid},
      {with_rule("name: user, filter: {groups: ['']}"), "only group name is empty"},
      {with_rule("name: user, filter: {users: ['*', '(a']}"), kValid},
  });
}

TEST(Validation, StaticPaths) {
  expect_verdicts({
      {with_rule("name: fixed, value: root.LEAF"), kValid},
      {with_rule("name: fixed, value: leaf, parent: {name: fixed, value: unmarked}"), kValid},
      {with_rule("name: fixed, value: leaf.below, create: true"), "below root.Leaf, which is a leaf"},
      {with_rule("name: fixed, value: absent"), "needs the queue root.absent"},
      {with_rule("name: fixed, value: rootless"), "needs the queue root.rootless"},
      {with_rule("name: fixed, value: unmarked.absent.too, create: true"), kValid},
      {with_rule("name: user, parent: {name: fixed, value: absent, create: true}"), "needs the queue root.absent"},
      {with_rule("name: fixed, value: root"), "in root, which is a parent"},
      {with_rule("name: fixed, value: marked"), "in root.marked, which is a parent"},
      {with_rule("name: fixed, value: unmarked"), kValid},
      {with_rule("name: user, parent: {name: fixed, value: leaf}"), "which is a leaf"},
      {with_rule("name: user, parent: {name: fixed, value: unmarked}"), kValid},
      {with_rule("name: user, parent: {name: fixed, value: root}"), kValid},
      {with_rule("name: fixed, value: absent, parent: {name: user}"), kValid},
  });
}

TEST(Validation, OneFaultGivesOneMessage) {
  const std::string rule = "placementrules: [{name: fixed, value: a}], ";
  expect_verdicts({
      {with_queues("{nmae: a}"), "Did you mean name?"},
      {with_partition("queue: []"), "Did you mean queues?"},
      {with_partition(rule + "queues: [{nmae: root, queues: [{name: a}]}]"), "Did you mean name?"},
      {with_partition(rule + "queues: [{name: root, queue: [{name: a}]}]"), "Did you mean queues?"},
      {with_rule("name: fixed, value: absent, creat: true"), "Did you mean create?"},
      {with_rule("name: tag, value: [namespace]"), "must be text"},
      {with_root("maxapplications: 5, queues: [{name: a, maxapplications: '5'}]"), "must be a count"},
      {with_limits("{users: ann, maxapplications: 1}"), "users must be a list"},
      {with_limits("{users: [ann], maxresource: {vcore: 1}}"), "Did you mean maxresources?"},
  });
}

TEST(Validation, ReportsEveryFaultInLineOrder) {
  EXPECT_THAT(problems_of(R"(partitions:
  - queues:
      - name: ml
        maxapplications: 20
        resources: &shared
          maxx: {}
        queues:
          - name: train
            maxapplications: 50
            resources: *shared
    placementrules:
      - name: tag
)"),
              testing::ElementsAre(
                  "queues.yaml:6: \"maxx\" is not a key of resources. Did you mean max?",
                  "queues.yaml:9: root.ml.train allows 50 applications, but its parent root.ml allows 20. "
                  "Set maxapplications to at most 20 here, or raise it on root.ml.",
                  "queues.yaml:12: This tag rule has no value. Set value to the name of a tag, such as namespace."));
}

}  // namespace
}  // namespace alicorn
