#include "config/queue_file.h"

#include <gmock/gmock.h>

#include <chrono>
#include <string>

#include "config/checksum.h"
#include "config/queue_files.h"
#include "config/written_file.h"

namespace alicorn {
namespace {

using namespace std::chrono_literals;

TEST(QueueFile, EmptyTextGivesTheDefaultConfiguration) {
  EXPECT_EQ(loaded("")->checksum, "FD5D3726DF0F02416E02F3919D78F61B15D14425A34142D93B24C137ED056946");
  const PartitionConfig partition = partition_of("");
  EXPECT_TRUE(partition.root.submit_acl.everyone);
  ASSERT_EQ(partition.rules.size(), 1);
  EXPECT_EQ(partition.rules[0].kind, RuleKind::Tag);
  EXPECT_EQ(partition.rules[0].value, "namespace");
  EXPECT_TRUE(partition.rules[0].create);
}

TEST(QueueFile, ChecksumLeavesOutItsOwnEntry) {
  const std::string full = "checksum: " + repeated("F", 64);
  EXPECT_EQ(queue_file_checksum("abc"), "BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD");
  EXPECT_EQ(queue_file_checksum(full + "\na: 1\n"), queue_file_checksum("\na: 1\n"));
  EXPECT_EQ(queue_file_checksum("a: 1\nchecksum: x\n\n"), queue_file_checksum("a: 1\n\n\n"));
  EXPECT_EQ(queue_file_checksum("a checksum: x\nchecksum: xy"), queue_file_checksum("a \ny"));
}

TEST(QueueFile, HasExactlyOneRoot) {
  const QueueConfig bare = partition_of(with_partition("queues: []")).root;
  EXPECT_EQ(bare.path, "root");
  EXPECT_TRUE(bare.is_parent);
  EXPECT_FALSE(bare.submit_acl.admits({.name = "ann"}));

  const QueueConfig folded = partition_of(with_partition("queues: [{name: ROOT, queues: [{name: ML}]}]")).root;
  EXPECT_EQ(folded.children.at(0).path, "root.ml");

  const auto siblings = with_partition("queues: [{name: root, resources: {max: {vcore: 1}}}, {name: b}]");
  const QueueConfig inner = partition_of(siblings).root.children.at(0);
  EXPECT_EQ(inner.path, "root.root");
  EXPECT_EQ(inner.quota.max, (ResourceMap{{"vcore", 1000}}));
}

TEST(QueueFile, PartitionDefaults) {
  const PartitionConfig partition = partition_of(with_root(""));
  ASSERT_EQ(partition.rules.size(), 1);
  EXPECT_EQ(partition.rules[0].kind, RuleKind::Provided);
  EXPECT_FALSE(partition.rules[0].create);
  EXPECT_EQ(partition.node_sort.type, NodeSort::Fair);
  EXPECT_EQ(partition.node_sort.weights, (SortedMap<double>{{"memory", 1}, {"vcore", 1}}));
  EXPECT_TRUE(partition.preemption);
  EXPECT_FALSE(partition.quota_preemption);
  EXPECT_EQ(partition.group_resolver, GroupResolver::None);
}

TEST(QueueFile, PartitionKeys) {
  const PartitionConfig partition = partition_of(R"(
partitions:
  - {name: other, queues: [], usergroupresolver: {type: os}}
  - name: Default
    queues: []
    usergroupresolver: {type: ldap}
    preemption: {enabled: no, quotapreemptionenabled: on}
    nodesortpolicy: {type: binpacking, resourceweights: {nvidia.com/gpu: 2.5}}
    placementrules: [{name: USER, create: true, parent: {name: fixed, value: Home}}]
    limits:
      - {users: [raj, ann], groups: [ops], maxresources: {vcore: 2, memory: 0}}
      - {users: ['*'], maxapplications: 3}
)");
  EXPECT_EQ(partition.group_resolver, GroupResolver::Os);
  EXPECT_FALSE(partition.preemption);
  EXPECT_TRUE(partition.quota_preemption);
  EXPECT_EQ(partition.node_sort.type, NodeSort::Binpacking);
  EXPECT_EQ(partition.node_sort.weights, (SortedMap<double>{{"nvidia.com/gpu", 2.5}}));
  EXPECT_EQ(partition.rules.at(0).kind, RuleKind::User);
  EXPECT_EQ(partition.rules.at(0).parent->value, "home");

  using testing::FieldsAre;
  const ResourceMap max = {{"memory", 0}, {"vcore", 2000}};
  EXPECT_THAT(partition.root.user_limits, testing::ElementsAre(FieldsAre("raj", max, 0), FieldsAre("ann", max, 0),
                                                               FieldsAre("*", ResourceMap{}, 3)));
  EXPECT_THAT(partition.root.group_limits, testing::ElementsAre(FieldsAre("ops", max, 0)));
}

TEST(QueueFile, ChildrenMakeAParent) {
  EXPECT_FALSE(queue_a("queues: []").is_parent);
  EXPECT_TRUE(queue_a("parent: true").is_parent);
  EXPECT_TRUE(queue_a("parent: false, queues: [{name: b}]").is_parent);
}

TEST(QueueFile, AnAllZeroMapSetsNothing) {
  EXPECT_EQ(queue_a("resources: {max: {vcore: 0}, guaranteed: {vcore: 0}}").quota, Quota{});
  EXPECT_EQ(queue_a("resources: {max: {vcore: 0, pods: 1}}").quota.max, (ResourceMap{{"vcore", 0}, {"pods", 1}}));
}

// The properties that YuniKorn has too.
auto yunikorns(const QueueProperties& p) {
  return std::tuple(p.application_sort, p.priority_first, p.priority_fence, p.priority_offset, p.preemption_policy,
                    p.preemption_delay, p.quota_preemption_delay, p.text);
}

TEST(QueueFile, PropertiesAreInheritedButForFencesAndOffsets) {
  const QueueConfig parent = queue_a(R"(queues: [{name: b, properties: {preemption.delay: 1m}}], properties: {
      application.sort.policy: fair, application.sort.priority: DISABLED, priority.policy: Fence, priority.offset: -7,
      preemption.policy: fence, preemption.delay: 45s, quota.preemption.delay: 1h, team: ml})");
  using testing::FieldsAre;
  EXPECT_THAT(yunikorns(parent.properties),
              FieldsAre(ApplicationSort::Fair, false, true, -7, PreemptionPolicy::Fence, 45s, 1h, testing::SizeIs(8)));
  const StringMap text = {{"application.sort.policy", "fair"}, {"application.sort.priority", "DISABLED"},
                          {"priority.policy", "default"},      {"priority.offset", "0"},
                          {"preemption.policy", "default"},    {"preemption.delay", "1m"},
                          {"quota.preemption.delay", "1h"},    {"team", "ml"}};
  EXPECT_THAT(yunikorns(parent.children.at(0).properties),
              FieldsAre(ApplicationSort::Fair, false, false, 0, PreemptionPolicy::Default, 1min, 1h, text));

  const QueueConfig disabled = queue_a("properties: {preemption.policy: Disabled}, queues: [{name: b}]");
  EXPECT_EQ(disabled.children.at(0).properties.preemption_policy, PreemptionPolicy::Disabled);
}

TEST(QueueFile, PoliciesAreOffUntilSetAndAChildCanTurnThemOffAgain) {
  const auto policies = [](const QueueConfig& queue) {
    const QueueProperties& p = queue.properties;
    return std::tuple(p.smallest_first, p.lends_on_guesses, p.preempts_within_queue, p.paused, p.half_life,
                      p.min_runtime);
  };
  const QueueConfig parent = queue_a(R"(properties: {
      alicorn.order: Smallest, alicorn.backfill.guesses: "true", alicorn.preemption.withinQueue: "True",
      alicorn.paused: "true", alicorn.fairshare.halfLife: 168h, alicorn.preemption.minRuntime: 30m},
    queues: [{name: heir}, {name: other, properties: {
      alicorn.order: default, alicorn.backfill.guesses: "false", alicorn.preemption.withinQueue: "false",
      alicorn.paused: "false", alicorn.fairshare.halfLife: 0s, alicorn.preemption.minRuntime: 0s}}])");
  const auto on = testing::FieldsAre(true, true, true, true, 168h, 30min);
  const auto off = testing::FieldsAre(false, false, false, false, 0s, 0s);
  EXPECT_THAT(policies(queue_a("properties: {}")), off);
  EXPECT_THAT(policies(parent), on);
  EXPECT_THAT(policies(parent.children.at(0)), on);
  EXPECT_THAT(policies(parent.children.at(1)), off);
}

TEST(QueueFile, ABadPropertyGivesTheDefault) {
  const QueueConfig queue = queue_a(R"(properties: {application.sort.policy: Fair, application.sort.priority: no,
      priority.policy: , priority.offset: 2147483648, preemption.policy: off, preemption.delay: 0s,
      quota.preemption.delay: -1s})");
  EXPECT_THAT(yunikorns(queue.properties), testing::FieldsAre(ApplicationSort::Fifo, true, false, 0,
                                                              PreemptionPolicy::Default, 30s, 0s, testing::SizeIs(7)));
}

TEST(QueueFile, TheNearestTemplateAppliesWhole) {
  const QueueConfig root = partition_of(with_root(R"(properties: {team: ml},
      childtemplate: {maxapplications: 2, resources: {max: {vcore: 1}}, properties: {priority.offset: 5, unset: ''}},
      queues: [{name: blank, parent: true, childtemplate: {properties: {a: ''}}},
               {name: own, parent: true, childtemplate: {resources: {max: {vcore: 0}}}},
               {name: leaf, childtemplate: {maxapplications: 1}}])"))
                               .root;
  EXPECT_EQ(root.child_template->quota, (Quota{.max = {{"vcore", 1000}}, .max_applications = 2}));
  EXPECT_EQ(root.child_template->properties.priority_offset, 5);
  EXPECT_EQ(root.child_template->properties.text, (StringMap{{"priority.offset", "5"}}));
  EXPECT_EQ(root.children.at(0).child_template, root.child_template);
  EXPECT_EQ(root.children.at(1).child_template->quota, Quota{});
  EXPECT_EQ(root.children.at(2).child_template, nullptr);
  EXPECT_EQ(root.children.at(2).quota, Quota{});
}

TEST(QueueFile, KeepsItsOwnSpelling) {
  const auto file = loaded(with_partition("queues: [{name: ML,\nresources: {max: {memory: 1024Mi}}}]"));
  const WrittenPartition& partition = file->written->partitions.at(0);
  EXPECT_EQ(partition.name.value, "default");
  EXPECT_TRUE(partition.root.parent.value);
  EXPECT_FALSE(partition.preemption.is_set());
  const WrittenQueue& queue = partition.root.queues.at(0);
  EXPECT_EQ(queue.name.value, "ML");
  EXPECT_THAT(*find_value(queue.resources.max.value, "memory"), testing::FieldsAre("1024Mi", 2));
}

}  // namespace
}  // namespace alicorn
