#include <gmock/gmock.h>

#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "webhook/review/workload_kinds.h"
#include "webhook/reviewing.h"

namespace alicorn::webhook {
namespace {

namespace json = boost::json;

const User kAnn = {.name = "ann", .groups = {"dev", "ops"}};
const User kBob = {.name = "bob"};
const User kController = {.name = "system:serviceaccount:kube-system:job-controller"};
const User kScheduler = {.name = "system:serviceaccount:yunikorn:alicorn-scheduler"};

// A pod is a set of lines: "label KEY=VALUE", "annotation KEY=VALUE" or "spec KEY=VALUE". Y/ is YuniKorn's prefix.
using Lines = std::set<std::string>;

const std::string kOfAnn = R"(annotation Y/user.info={"user":"ann","groups":["dev","ops"]})";
const std::string kOfBob = R"(annotation Y/user.info={"user":"bob"})";
const std::string kHandedOver = "spec schedulerName=yunikorn";
const std::string kPreemptible = "annotation Y/allow-preemption=true";
const std::string kIgnored = "annotation Y/ignore-application=true";
const std::string kPlaceholder = "annotation internal.yunikorn.apache.org/placeholder=true";
const StringMap kNoLabels = {{"filtering.noLabelNamespaces", "."}};
const StringMap kNoChecks = {{"accessControl.bypassAuth", "true"}, {"filtering.noLabelNamespaces", "."}};
constexpr std::string_view kForged = "is not allowed to set user annotation";
constexpr std::string_view kForgedLabel = "is not allowed to set user label";
constexpr std::string_view kChanged = "user info annotation change is not allowed";

json::value pod_of(const Lines& lines) {
  json::value pod = json::parse(R"({"spec": {}})");
  for (const std::string& line : lines) {
    const std::size_t space = line.find(' ');
    const std::size_t equals = line.find('=');
    const std::string place = line.substr(0, space);
    std::string key = line.substr(space + 1, equals - space - 1);
    if (key.starts_with("Y/")) key.replace(0, 1, "yunikorn.apache.org");
    const auto inside = [](json::value& parent, std::string_view name) -> json::value& {
      json::value& child = parent.as_object()[name];
      if (child.is_null()) child.emplace_object();
      return child;
    };
    json::value& map = place == "spec" ? inside(pod, place) : inside(inside(pod, "metadata"), place + "s");
    map.as_object()[key] = line.substr(equals + 1);
  }
  return pod;
}

json::value wrapped(std::string_view kind, const Lines& lines) {
  const auto under = [](std::string_view key, const json::value& inner) {
    json::object outer;
    outer["spec"].emplace_object()[key] = inner;
    return outer;
  };
  if (kind == "Pod" || kind == "Binding") return pod_of(lines);
  if (kind == "CronJob") return under("jobTemplate", under("template", pod_of(lines)));
  return under("template", pod_of(lines));
}

struct Case {
  std::string_view name;
  StringMap settings;
  std::string space = "team";
  User by = kAnn;
  std::optional<Lines> was;
  Lines is;
  Lines loses;
  Lines gains;
  std::string_view refused;
};

void expect_cases(std::string_view kind, std::initializer_list<Case> cases, std::string_view path = kMutatePath) {
  for (const Case& one : cases) {
    SCOPED_TRACE(fmt::format("{}: {}", kind, one.name));
    const json::value object = wrapped(kind, one.is);
    const json::object verdict = verdict_in(post(cluster_with(one.settings), path,
                                                 review_of(kind, one.space, one.by, json::serialize(object),
                                                           one.was ? json::serialize(wrapped(kind, *one.was)) : "")));
    if (!one.refused.empty()) {
      EXPECT_THAT(refusal_in(verdict), testing::HasSubstr(std::string(one.refused)));
      continue;
    }
    Lines wanted = one.gains;
    for (const std::string& line : one.is) {
      if (!one.loses.contains(line)) wanted.insert(line);
    }
    EXPECT_EQ(refusal_in(verdict), "");
    EXPECT_EQ(patched(object, verdict), wrapped(kind, wanted));
  }
}

Lines admitted_with(Lines lines) {
  lines.insert({kOfAnn, kHandedOver, kPreemptible});
  return lines;
}

TEST(NewPod, IsHandedToANameThatWeServe) {
  ClusterState cluster = cluster_with(kNoLabels);
  cluster.settings.scheduler_names = {{"volcano"}};
  const json::value pod = pod_of({"spec schedulerName=default-scheduler"});
  const http::Response response = post(cluster, kMutatePath, review_of("Pod", "team", kAnn, json::serialize(pod), ""));
  EXPECT_EQ(patched(pod, verdict_in(response)).at_pointer("/spec/schedulerName"), "volcano");
}

TEST(NewPod, GetsAnApplication) {
  const std::string long_space = std::string(53, 'n') + "-x";
  expect_cases(
      "Pod",
      {{.name = "bare",
        .is = {"spec schedulerName=other"},
        .loses = {"spec schedulerName=other"},
        .gains = admitted_with({"label Y/app-id=yunikorn-team-autogen", "label applicationId=yunikorn-team-autogen"})},
       {.name = "unique",
        .settings = {{"filtering.generateUniqueAppId", "true"}},
        .gains = admitted_with({"label Y/app-id=team-uniqueautogen", "label applicationId=team-uniqueautogen"})},
       {.name = "an ID cut at a hyphen is no label value",
        .space = long_space,
        .gains = admitted_with({"annotation Y/app-id=yunikorn-" + long_space.substr(0, 54)})},
       {.name = "the new labels beat the old",
        .is = {"label Y/app-id=a", "label applicationId=b", "label Y/queue=root.q", "label queue=root.r"},
        .loses = {"label applicationId=b", "label queue=root.r"},
        .gains = admitted_with({"label applicationId=a", "label queue=root.q"})},
       {.name = "by annotation", .is = {"annotation Y/app-id=a"}, .gains = admitted_with({})},
       {.name = "by the old label", .is = {"label applicationId=a"}, .gains = admitted_with({})},
       {.name = "by Spark", .is = {"label spark-app-selector=a"}, .gains = admitted_with({})}});
}

TEST(NewPod, TakesItsTermsOfPreemptionFromItsClass) {
  const std::string named = "label applicationId=a";
  const std::string precious = "spec priorityClassName=precious";
  expect_cases("Pod", {{.name = "the class",
                        .is = {named, precious},
                        .gains = {kOfAnn, kHandedOver, "annotation Y/allow-preemption=false"}},
                       {.name = "its own", .is = {named, precious, kPreemptible}, .gains = {kOfAnn, kHandedOver}},
                       {.name = "neither true nor false",
                        .is = {named, "annotation Y/allow-preemption=no"},
                        .loses = {"annotation Y/allow-preemption=no"},
                        .gains = admitted_with({})}});
}

TEST(NewPod, IsFilteredByNamespace) {
  const std::string named = "label applicationId=a";
  const Lines unlabelled = {kOfAnn, kHandedOver, kIgnored};
  const StringMap only_batch = {{"filtering.processNamespaces", "^x$ , batch"}};
  expect_cases(
      "Pod",
      {{.name = "kube-system", .space = "kube-system"},
       {.name = "the scheduler's own", .space = "yunikorn", .is = {"label app=yunikorn"}},
       {.name = "another in the scheduler's namespace", .space = "yunikorn", .is = {named}, .gains = admitted_with({})},
       {.name = "posing as the scheduler's own", .is = {named, "label app=yunikorn"}, .gains = admitted_with({})},
       {.name = "not listed", .settings = only_batch},
       {.name = "listed", .settings = only_batch, .space = "a-batch-1", .is = {named}, .gains = admitted_with({})},
       {.name = "opted in", .settings = only_batch, .space = "opted-in", .is = {named}, .gains = admitted_with({})},
       {.name = "opted out", .space = "opted-out"},
       {.name = "a bad expression is the default",
        .settings = {{"filtering.bypassNamespaces", "team,("}},
        .is = {named},
        .gains = admitted_with({})},
       {.name = "unlabelled by annotation", .space = "unlabelled", .gains = unlabelled},
       {.name = "unlabelled by exception", .settings = kNoLabels, .gains = unlabelled},
       {.name = "unlabelled by omission", .settings = {{"filtering.labelNamespaces", "^x$"}}, .gains = unlabelled},
       {.name = "labelled by annotation",
        .settings = kNoLabels,
        .space = "opted-in",
        .is = {named},
        .gains = admitted_with({})}});
}

TEST(NewPod, NamesOnlyItsRequester) {
  const std::string label = "label Y/username=bob";
  expect_cases(
      "Pod",
      {{.name = "another", .is = {kOfBob}, .refused = "user ann with groups [dev,ops] is not allowed to set user"},
       {.name = "another, in any namespace", .space = "kube-system", .is = {kOfBob}, .refused = kForged},
       {.name = "another, posing as the scheduler", .is = {kOfBob, "label app=yunikorn"}, .refused = kForged},
       {.name = "another, posing as a placeholder", .is = {kOfBob, kPlaceholder}, .refused = kForged},
       {.name = "another, by a second key",
        .by = kBob,
        .is = {R"(annotation Y/user.info={"user":"bob","USER":"ann"})"},
        .refused = kForged},
       {.name = "a group more",
        .by = kBob,
        .is = {R"(annotation Y/user.info={"user":"bob","groups":["ops"]})"},
        .refused = kForged},
       {.name = "a group less",
        .is = {R"(annotation Y/user.info={"user":"ann","groups":["ops"]})"},
        .refused = kForged},
       {.name = "itself",
        .settings = kNoLabels,
        .is = {R"(annotation Y/user.info={"groups": ["ops", "dev"], "user": "ann"})"},
        .gains = {kHandedOver, kIgnored}},
       {.name = "an empty annotation",
        .settings = kNoLabels,
        .is = {"annotation Y/user.info=", label},
        .loses = {"annotation Y/user.info="},
        .gains = {kOfAnn, kHandedOver, kIgnored}},
       {.name = "the label, posing as the scheduler",
        .space = "yunikorn",
        .is = {label, "label app=yunikorn", kHandedOver},
        .gains = {kOfAnn}},
       {.name = "the label, where nothing is added", .space = "opted-out", .is = {label}, .refused = kForgedLabel},
       {.name = "its own label", .space = "opted-out", .by = kBob, .is = {label}}});
}

TEST(NewPod, NamesAnybodyIfItsRequesterIsTrusted) {
  const std::string space = "opted-out";
  expect_cases(
      "Pod",
      {{.name = "a controller", .space = space, .by = kController, .is = {kOfBob}},
       {.name = "distrusted controllers",
        .settings = {{"accessControl.trustControllers", "false"}},
        .by = kController,
        .is = {kOfBob},
        .refused = kForged},
       {.name = "a user", .settings = {{"accessControl.externalUsers", "^ann$"}}, .space = space, .is = {kOfBob}},
       {.name = "a group", .settings = {{"accessControl.externalGroups", "^ops$"}}, .space = space, .is = {kOfBob}},
       {.name = "an empty item trusts nobody",
        .settings = {{"accessControl.externalUsers", "^carl$,"}},
        .is = {kOfBob},
        .refused = kForged},
       {.name = "unreadable",
        .by = kController,
        .is = {"annotation Y/user.info=bob"},
        .refused = "No user can be read"},
       {.name = "unchecked", .settings = kNoChecks, .is = {kOfBob}, .gains = {kHandedOver, kIgnored}},
       {.name = "unchecked and unnamed", .settings = kNoChecks, .gains = {kHandedOver, kIgnored}},
       {.name = "a placeholder has no user",
        .settings = kNoLabels,
        .by = kScheduler,
        .is = {kPlaceholder, kHandedOver, kOfBob},
        .loses = {kOfBob},
        .gains = {kIgnored}}});
}

TEST(UpdatedPod, KeepsItsUser) {
  const std::string own = "label app=yunikorn";
  const std::string label = "label Y/username=bob";
  expect_cases("Pod",
               {{.name = "another field", .by = kBob, .was = Lines{kOfAnn}, .is = {kOfAnn, "label a=b"}},
                {.name = "changed", .was = Lines{kOfAnn}, .is = {kOfBob}, .refused = kChanged},
                {.name = "removed", .was = Lines{kOfAnn}, .is = {label}, .refused = kChanged},
                {.name = "added", .space = "opted-out", .was = Lines{}, .is = {kOfBob}, .refused = kChanged},
                {.name = "posing", .was = Lines{kOfAnn, own}, .is = {kOfBob, own}, .refused = kChanged},
                {.name = "unchecked", .settings = kNoChecks, .was = Lines{}, .is = {kOfBob}, .refused = kChanged},
                {.name = "a label that counts", .was = Lines{}, .is = {label}, .refused = kForgedLabel},
                {.name = "a label that does not", .was = Lines{kOfAnn}, .is = {kOfAnn, label}}});
}

TEST(Binding, NamesNoUser) {
  expect_cases("Binding", {{.name = "plain", .is = {"annotation a=b"}},
                           {.name = "annotation", .is = {kOfBob}, .refused = "may not change"},
                           {.name = "erasure", .is = {"annotation Y/user.info="}, .refused = "may not change"},
                           {.name = "label", .is = {"label Y/username=bob"}, .refused = "may not change"}});
}

TEST(Workload, CarriesItsSubmitter) {
  const std::string label = "label Y/username=bob";
  for (const WorkloadKind& kind : kWorkloadKinds) {
    expect_cases(kind.name,
                 {{.name = "new", .gains = {kOfAnn}},
                  {.name = "new, unlabelled", .space = "unlabelled", .is = {"annotation a=b"}, .gains = {kOfAnn}},
                  {.name = "new, not processed", .space = "opted-out"},
                  {.name = "new, forged", .space = "opted-out", .is = {kOfBob}, .refused = kForged},
                  {.name = "new, forged by label", .space = "opted-out", .is = {label}, .refused = kForgedLabel},
                  {.name = "new, by a controller", .by = kController, .is = {kOfBob}},
                  {.name = "new, unchecked", .settings = kNoChecks},
                  {.name = "edited by another", .by = kBob, .was = Lines{kOfAnn}, .is = {kOfAnn, "label a=b"}},
                  {.name = "replaced by its manifest", .was = Lines{kOfAnn}, .is = {label}, .gains = {kOfAnn}},
                  {.name = "taken over", .by = kBob, .was = Lines{kOfAnn}, .is = {kOfBob}},
                  {.name = "older than the webhook", .was = Lines{}},
                  {.name = "forged by update", .was = Lines{kOfAnn}, .is = {kOfBob}, .refused = kForged},
                  {.name = "forged by a label in an update", .was = Lines{}, .is = {label}, .refused = kForgedLabel}});
  }
  expect_cases("ReplicaSet",
               {{.name = "a Deployment's stays as it is", .by = kController},
                {.name = "also if the controllers share one user", .by = {.name = "system:kube-controller-manager"}}});
}

TEST(StoredUser, IsJudgedWithoutCountingOnAPatch) {
  const std::string label = "label Y/username=bob";
  for (const std::string_view kind : {"Pod", "Deployment", "CronJob"}) {
    expect_cases(kind,
                 {{.name = "nobody"},
                  {.name = "itself", .is = {kOfAnn, label}},
                  {.name = "another", .is = {kOfBob}, .refused = kForged},
                  {.name = "a label that no annotation has hidden", .is = {label}, .refused = kForgedLabel},
                  {.name = "left alone", .was = Lines{kOfBob}, .is = {kOfBob, "label a=b"}},
                  {.name = "uncovered", .was = Lines{kOfAnn, label}, .is = {label}, .refused = "is not allowed"},
                  {.name = "by a controller", .by = kController, .is = {kOfBob}},
                  {.name = "unchecked", .settings = kNoChecks, .is = {kOfBob}}},
                 kVerifyUserPath);
  }
}

TEST(Revision, NamesOnlyItsRequesterUnderAnyKey) {
  const auto refusal = [](const User& requester, std::string_view user) {
    const std::string revision = fmt::format(
        R"({{"data": {{"spec": {{}}, "spec": {{"Template": {{"metadata": {{"labels": {{"yunikorn.apache.org/username": "{}"}}}}}}}}}}}})",
        user);
    return refusal_in(
        verdict_in(post(cluster_with({}), kVerifyUserPath, review_of(kRevisionKind, "team", requester, revision, ""))));
  };
  EXPECT_THAT(refusal(kAnn, "bob"), testing::HasSubstr(std::string(kForgedLabel)));
  EXPECT_EQ(refusal(kAnn, "ann"), "");
  EXPECT_EQ(refusal(kController, "bob"), "");
}

}  // namespace
}  // namespace alicorn::webhook
