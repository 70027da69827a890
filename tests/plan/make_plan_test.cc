#include "plan/make_plan.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <string>
#include <vector>

#include "config/review/load_file.h"
#include "plan/cluster_text.h"
#include "plan/snapshot/read_snapshot.h"

namespace alicorn::plan {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Kind = QueueChange::Kind;

// On one node of 8 cores.
ChangePlan plan_for(const std::string& before, const std::string& after, const std::vector<Pods>& pods = {}) {
  std::string text = config_map_text(before) + node_text("n1", 8) + namespace_text();
  for (const Pods& some : pods) text += some.text();
  const Snapshot snapshot = read_snapshot(text).value();
  const auto proposed = load_file(after, snapshot.configuration->sources, snapshot.configuration.get());
  return make_plan(snapshot, proposed.value().configuration);
}

std::vector<std::string> pods_with(Fate fate, const ChangePlan& plan) {
  std::vector<std::string> names;
  for (const PodChange& change : plan.pods) {
    if (change.fate == fate) names.push_back(change.pod->name);
  }
  return names;
}

TEST(Plan, AFileThatMeansTheSameChangesNothing) {
  const ChangePlan plan = plan_for(queue_file("{name: a, resources: {max: {vcore: 2, memory: 1Gi}}}, {name: b}"),
                                   queue_file("{name: B}, {name: a, resources: {max: {memory: 1024Mi, vcore: 2000m}}}"),
                                   {{"running", "root.a", 3, "n1"}, {"held", "root.a", 2}, {"fits", "root.b", 2}});
  EXPECT_FALSE(plan.has_changes());
}

TEST(Plan, ARaisedQuotaStartsOnlyThePodsThatWouldNotStartAnyway) {
  const ChangePlan plan = plan_for(queue_file(capped(2)), queue_file(capped(4)), {{"job", "root.a", 6}});
  EXPECT_THAT(plan.queues, ElementsAre(FieldsAre("root.a", Kind::Change,
                                                 ElementsAre(SettingChange{"resources.max.vcore", "2", "4"}), 0)));
  ASSERT_THAT(pods_with(Fate::Starts, plan), ElementsAre("job-2", "job-3"));
  EXPECT_EQ(plan.pods.size(), 2);
  EXPECT_THAT(plan.pods[0],
              FieldsAre(testing::_, "job", "root.a", Fate::Starts, Fate::Waits, seconds(0), seconds(0), "n1", ""));
}

TEST(Plan, ALoweredQuotaHoldsPodsBackAndSaysWhy) {
  const ChangePlan plan =
      plan_for(queue_file(capped(4)), queue_file(capped(2)), {{"old", "root.a", 3, "n1"}, {"new", "root.a", 2}});
  EXPECT_THAT(plan.excesses, ElementsAre(Excess{"queue", "root.a", "root.a", "vcore", 3000, 2000}));
  ASSERT_THAT(pods_with(Fate::Waits, plan), ElementsAre("new-0"));
  EXPECT_THAT(plan.pods[0].reason, HasSubstr("root.a"));
  EXPECT_THAT(pods_with(Fate::Preempted, plan), IsEmpty());
}

TEST(Plan, LooksAsFarAheadAsTheQuotaDelay) {
  const ChangePlan plan = plan_for(
      queue_file(capped(8)),
      queue_file(capped(5, "properties: {quota.preemption.delay: 2h}"), "preemption: {quotapreemptionenabled: true}"),
      {{"job", "root.a", 8, "n1"}});
  EXPECT_THAT(plan.settings, ElementsAre(SettingChange{"preemption.quotapreemptionenabled", "false", "true"}));
  ASSERT_EQ(pods_with(Fate::Preempted, plan).size(), 3);
  EXPECT_EQ(plan.pods[0].after, minutes(120));
  EXPECT_EQ(plan.horizon, minutes(121));
}

TEST(Plan, AGuaranteePreemptsAndItsRemovalSpares) {
  const std::string plain = queue_file("{name: a}, {name: b}");
  const std::string guaranteed = queue_file("{name: a}, {name: b, resources: {guaranteed: {vcore: 3}}}");
  const std::vector<Pods> pods = {{"greedy", "root.a", 8, "n1"}, {"owed", "root.b", 5}};

  const ChangePlan given = plan_for(plain, guaranteed, pods);
  EXPECT_THAT(pods_with(Fate::Starts, given), ElementsAre("owed-0", "owed-1", "owed-2"));
  ASSERT_EQ(pods_with(Fate::Preempted, given).size(), 3);
  EXPECT_EQ(given.pods[0].after, seconds(30));
  EXPECT_THAT(given.pods[0].reason, HasSubstr("owed"));

  const ChangePlan taken = plan_for(guaranteed, plain, pods);
  EXPECT_EQ(pods_with(Fate::KeepsRunning, taken), pods_with(Fate::Preempted, given));
  EXPECT_EQ(pods_with(Fate::Waits, taken), pods_with(Fate::Starts, given));
}

TEST(Plan, WhatOnlyComesSoonerIsAChangeToo) {
  const auto delayed = [](std::string_view delay) {
    return queue_file(capped(7, fmt::format("properties: {{quota.preemption.delay: {}}}", delay)),
                      "preemption: {quotapreemptionenabled: true}");
  };
  EXPECT_THAT(plan_for(delayed("720h"), delayed("1m"), {{"job", "root.a", 8, "n1"}}).pods,
              ElementsAre(FieldsAre(testing::_, "job", "root.a", Fate::Preempted, Fate::Preempted, minutes(1),
                                    minutes(720 * 60), "n1", testing::_)));
}

TEST(Plan, AManifestReplacesOnlyTheConfigMapThatItNames) {
  const auto manifest = [](std::string_view name) {
    return fmt::format("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {}}}, data: {{log.level: INFO}}}}", name);
  };
  EXPECT_FALSE(plan_for(queue_file(capped(1)), manifest("yunikorn-defaults")).has_changes());
  EXPECT_THAT(plan_for(queue_file(capped(1)), manifest("yunikorn-configs")).queues,
              testing::Contains(FieldsAre("root.a", Kind::Remove, IsEmpty(), 0)));
}

TEST(Plan, APropertyThatIsNotHandedDownIsListedOnEachQueueThatSetsIt) {
  const auto offset = [](int by) {
    return queue_file(
        fmt::format("{{name: p, properties: {{priority.offset: '{0}'}}, queues: [{{name: c, properties: "
                    "{{priority.offset: '{0}'}}}}]}}",
                    by));
  };
  EXPECT_EQ(plan_for(offset(1), offset(9)).queues.size(), 2);
}

TEST(Plan, AQueueThatIsLeftOutDrainsOrGoes) {
  const ChangePlan plan = plan_for(queue_file("{name: busy, queues: [{name: x}]}, {name: idle}"), queue_file(capped(1)),
                                   {{"job", "root.busy.x", 1, "n1"}});
  EXPECT_THAT(plan.queues, ElementsAre(FieldsAre("root.a", Kind::Create,
                                                 ElementsAre(SettingChange{"resources.max.vcore", "", "1"}), 0),
                                       FieldsAre("root.busy", Kind::Drain, IsEmpty(), 1),
                                       FieldsAre("root.busy.x", Kind::Drain, IsEmpty(), 1),
                                       FieldsAre("root.idle", Kind::Remove, IsEmpty(), 0)));
  EXPECT_THAT(plan.pods, IsEmpty());
  EXPECT_THAT(plan.placements,
              ElementsAre(FieldsAre("job", "nobody", "root.busy.x", "", HasSubstr("no placement rule"))));
}

TEST(Plan, ARunningApplicationStaysWhereItIsThoughANewOneWouldNot) {
  const ChangePlan plan = plan_for(
      queue_file("{name: a}"), queue_file("{name: a}", "placementrules: [{name: tag, value: namespace, create: true}]"),
      {{"job", "root.a", 1, "n1"}});
  EXPECT_THAT(plan.settings, ElementsAre(SettingChange{"placementrules[0]", "provided", "tag namespace, create"}));
  EXPECT_THAT(plan.placements, ElementsAre(FieldsAre("job", "nobody", "root.a", "root.team", "")));
  EXPECT_THAT(plan.queues, IsEmpty());
}

TEST(Plan, OneIdInTwoNamespacesIsTwoApplications) {
  const ChangePlan plan =
      plan_for(queue_file(capped(1)), queue_file(capped(2) + ", {name: b}"),
               {{"job", "root.a", 2}, {.application = "job", .queue = "root.b", .namespace_name = "other"}});
  EXPECT_THAT(plan.placements, ElementsAre(FieldsAre("job@other", "nobody", "", "root.b", "")));
  ASSERT_EQ(plan.pods.size(), 2);
  EXPECT_EQ(plan.pods[0].application, "job@other");
  EXPECT_EQ(plan.pods[1].application, "job");
  EXPECT_EQ(plan.pods[1].queue, "root.a");
}

TEST(Plan, ADaemonSetHasItsRightsInTheSchedulersNamespaceOfTheSnapshot) {
  const auto victims_of_one_in = [](const std::string& namespace_name) {
    const Pods agent = {
        .application = "agent",
        .queue = "root.a",
        .metadata = "ownerReferences: [{kind: DaemonSet}]",
        .spec =
            "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
            "{nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n1]}]}]}}}",
        .namespace_name = namespace_name};
    const ChangePlan plan = plan_for(queue_file(capped(8)), queue_file(capped(9)), {{"job", "root.a", 8, "n1"}, agent});
    return pods_with(Fate::Preempted, plan).size();
  };
  EXPECT_EQ(victims_of_one_in("yunikorn"), 1);
  EXPECT_EQ(victims_of_one_in("team"), 0);
}

TEST(Plan, ANewQueueStartsThePodsThatHadNone) {
  const ChangePlan plan = plan_for(queue_file("{name: a}"), queue_file("{name: a}, {name: b}"), {{"job", "root.b"}});
  ASSERT_THAT(pods_with(Fate::Starts, plan), ElementsAre("job-0"));
  EXPECT_EQ(plan.pods[0].otherwise, Fate::Fails);
  EXPECT_THAT(plan.placements, ElementsAre(FieldsAre("job", "nobody", "", "root.b", "")));
}

TEST(Plan, NamesTheUsersAndGroupsOverANewLimit) {
  const auto job_of = [](const std::string& id, std::string_view user) {
    return Pods{id, "root.a", 1, "n1",
                fmt::format(R"(yunikorn.apache.org/user.info: '{{"user": "{}", "groups": ["ops"]}}')", user)};
  };
  const auto limited = [](int applications, int cores) {
    return queue_file(capped(2, fmt::format("limits: [{{limit: u, users: [ann], maxapplications: {}}}, "
                                            "{{limit: g, groups: [ops], maxresources: {{vcore: {}}}}}]",
                                            applications, cores)));
  };
  const ChangePlan plan =
      plan_for(limited(2, 2), limited(1, 1), {job_of("one", "ann"), job_of("two", "ann"), job_of("three", "bo")});
  // The queue is over its own maximum either way.
  EXPECT_THAT(plan.excesses, ElementsAre(Excess{"group", "ops", "root.a", "vcore", 3000, 1000},
                                         Excess{"user", "ann", "root.a", "applications", 2, 1}));
}

TEST(Plan, AnInheritedPropertyIsListedWhereItIsSet) {
  const std::string children = "{name: a}, {name: b, properties: {application.sort.policy: fifo}}";
  const ChangePlan plan = plan_for(
      queue_file(children), queue_file(children, "", "submitacl: '*', properties: {application.sort.policy: fair}"));
  EXPECT_THAT(plan.queues,
              ElementsAre(FieldsAre("root", Kind::Change,
                                    ElementsAre(SettingChange{"properties.application.sort.policy", "", "fair"}), 0)));
}

TEST(Plan, AGangStartsOnceAllOfItFits) {
  const Pods gang = {.application = "gang",
                     .queue = "root.a",
                     .count = 2,
                     .annotations = R"(yunikorn.apache.org/task-group-name: w, yunikorn.apache.org/task-groups: )"
                                    R"('[{"name": "w", "minMember": 4, "minResource": {"cpu": "1"}}]')"};
  const std::vector<Pods> pods = {{"other", "root.a", 2, "n1"}, gang};
  EXPECT_THAT(plan_for(queue_file(capped(4)), queue_file(capped(5)), pods).pods, IsEmpty());
  const ChangePlan plan = plan_for(queue_file(capped(4)), queue_file(capped(6)), pods);
  EXPECT_THAT(pods_with(Fate::Starts, plan), ElementsAre("gang-0", "gang-1"));
  EXPECT_EQ(plan.pods.size(), 2);
}

TEST(Plan, CountsOnTheRoomOfPodsThatAreEnding) {
  const Pods ending = {.application = "old",
                       .queue = "root.b",
                       .count = 8,
                       .node = "n1",
                       .metadata = R"(deletionTimestamp: "2026-03-01T09:00:30Z")"};
  const ChangePlan plan = plan_for(queue_file(capped(1) + ", {name: b}"), queue_file(capped(2) + ", {name: b}"),
                                   {ending, {"new", "root.a", 2}});
  EXPECT_THAT(pods_with(Fate::Starts, plan), ElementsAre("new-1"));
  EXPECT_EQ(plan.pods.size(), 1);
  EXPECT_THAT(
      plan_for(queue_file("{name: b}"), queue_file("{name: b, resources: {max: {vcore: 1}}}"), {ending}).excesses,
      IsEmpty());
}

TEST(Plan, SaysThatItCannotAskTheGroupResolver) {
  const std::string resolver = "usergroupresolver: {type: os}";
  const ChangePlan plan =
      plan_for(queue_file(capped(1), resolver), queue_file(capped(2), resolver), {{"job", "root.a", 2}});
  EXPECT_THAT(pods_with(Fate::Starts, plan), ElementsAre("job-1"));
  EXPECT_THAT(plan.notes, ElementsAre(HasSubstr("groups of \"nobody\"")));
}

}  // namespace
}  // namespace alicorn::plan
