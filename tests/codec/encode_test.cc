#include "codec/encode.h"

#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>
#include <chrono>
#include <limits>
#include <memory>
#include <string>
#include <utility>

namespace alicorn::codec {
namespace {

using boost::json::parse;

constexpr Instant kWrittenAt(std::chrono::microseconds(1'704'067'200'000'250));

PodSpecPtr pod_to_write(WaitingCondition waiting = {}) {
  return std::make_shared<PodSpec>(PodSpec{
      .uid = "u-1", .namespace_name = "team", .name = "p", .resource_version = "7", .waiting = std::move(waiting)});
}

PostEvent event_about(const std::string& name, const std::string& note = "") {
  return {.regarding = {.kind = "Pod", .namespace_name = "team", .name = name, .uid = "u-1"},
          .type = EventType::Warning,
          .reason = "FailedScheduling",
          .note = note,
          .at = kWrittenAt};
}

std::string text_at(const ApiWrite& write, const char* pointer) {
  return std::string(parse(write.body).at_pointer(pointer).as_string());
}

TEST(Encode, ABindingNamesThePodsUid) {
  const ApiWrite write = encode(Bind{.pod = pod_to_write(), .node = "n1"});
  EXPECT_EQ(write.method, "POST");
  EXPECT_EQ(write.path, "/api/v1/namespaces/team/pods/p/binding");
  EXPECT_EQ(write.content_type, "application/json");
  EXPECT_EQ(parse(write.body), parse(R"({"apiVersion": "v1", "kind": "Binding",
      "metadata": {"namespace": "team", "name": "p", "uid": "u-1"}, "target": {"kind": "Node", "name": "n1"}})"));
}

TEST(Encode, ABindingRecordsThePlaceholderOrBlanksAnOldRecord) {
  constexpr const char* kRecord = "/metadata/annotations/alicorn.placeholder-used.v1";
  EXPECT_EQ(text_at(encode(Bind{.pod = pod_to_write(), .took_over = kWrittenAt}), kRecord),
            "2024-01-01T00:00:00.00025Z");
  const auto copied = std::make_shared<PodSpec>(PodSpec{.membership = Membership{.took_over = kWrittenAt}});
  EXPECT_EQ(text_at(encode(Bind{.pod = copied}), kRecord), "");
}

TEST(Encode, AVictimIsMarkedWhateverItsVersion) {
  const ApiWrite write = encode(MarkVictim{.pod = pod_to_write(), .message = "why", .now = kWrittenAt});
  EXPECT_EQ(write.path, "/api/v1/namespaces/team/pods/p/status");
  EXPECT_EQ(write.content_type, "application/strategic-merge-patch+json");
  EXPECT_EQ(parse(write.body), parse(R"({"metadata": {"uid": "u-1"}, "status": {"conditions": [
      {"type": "DisruptionTarget", "status": "True", "reason": "PreemptionByScheduler", "message": "why",
       "lastTransitionTime": "2024-01-01T00:00:00Z"}]}})"));
}

TEST(Encode, ADeleteNamesThePodsUidAndLeavesItsGracePeriod) {
  const ApiWrite write = encode(DeletePod{.pod = pod_to_write()});
  EXPECT_EQ(write.method, "DELETE");
  EXPECT_EQ(write.path, "/api/v1/namespaces/team/pods/p");
  EXPECT_EQ(parse(write.body),
            parse(R"({"apiVersion": "v1", "kind": "DeleteOptions", "preconditions": {"uid": "u-1"}})"));
}

TEST(Encode, AConditionIsMergedIntoOneVersionOfThePod) {
  const ApiWrite write = encode(SetWaitingCondition{
      .pod = pod_to_write(), .condition = {.reason = "Unschedulable", .message = "\"a\"\n"}, .now = kWrittenAt});
  EXPECT_EQ(write.method, "PATCH");
  EXPECT_EQ(write.path, "/api/v1/namespaces/team/pods/p/status");
  EXPECT_EQ(write.content_type, "application/strategic-merge-patch+json");
  EXPECT_EQ(parse(write.body), parse(R"({"metadata": {"uid": "u-1", "resourceVersion": "7"}, "status": {"conditions": [
      {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "\"a\"\n",
       "lastTransitionTime": "2024-01-01T00:00:00Z"}]}})"));
}

TEST(Encode, ANewReasonKeepsTheTransitionTime) {
  const ApiWrite write = encode(SetWaitingCondition{.pod = pod_to_write({.reason = "Unschedulable"}),
                                                    .condition = {.reason = "SchedulingSkipped"}});
  EXPECT_THAT(write.body, testing::Not(testing::HasSubstr("lastTransitionTime")));
}

TEST(Encode, ANominatedNodeIsSetAndWithdrawn) {
  const auto written = [](WaitingCondition before, WaitingCondition after) {
    const ApiWrite write =
        encode(SetWaitingCondition{.pod = pod_to_write(std::move(before)), .condition = std::move(after)});
    return parse(write.body).at_pointer("/status/nominatedNodeName");
  };
  EXPECT_EQ(written({}, {.nominated_node = "n1"}), "n1");
  EXPECT_TRUE(written({.nominated_node = "n1"}, {}).is_null());
}

TEST(Encode, AFailureHitsOneVersionOfThePod) {
  const ApiWrite write = encode(FailPod{.pod = pod_to_write(), .reason = "ApplicationRejected", .message = "a: b"});
  EXPECT_EQ(write.path, "/api/v1/namespaces/team/pods/p/status");
  EXPECT_EQ(parse(write.body), parse(R"({"metadata": {"uid": "u-1", "resourceVersion": "7"},
      "status": {"phase": "Failed", "reason": "ApplicationRejected", "message": "a: b"}})"));
}

TEST(Encode, AnEventHasEveryRequiredField) {
  const ApiWrite write = encode(event_about("p", "why"), {.instance = "host", .serial = 42});
  EXPECT_EQ(write.method, "POST");
  EXPECT_EQ(write.path, "/apis/events.k8s.io/v1/namespaces/team/events");
  EXPECT_EQ(parse(write.body), parse(R"({"apiVersion": "events.k8s.io/v1", "kind": "Event",
      "metadata": {"namespace": "team", "name": "p.17a610170168d090-2a"},
      "regarding": {"apiVersion": "v1", "kind": "Pod", "namespace": "team", "name": "p", "uid": "u-1"},
      "eventTime": "2024-01-01T00:00:00.000250Z", "type": "Warning", "reason": "FailedScheduling",
      "action": "FailedScheduling", "note": "why",
      "reportingController": "yunikorn", "reportingInstance": "yunikorn-host"})"));
}

TEST(Encode, AnEventMayHaveAnActionOfItsOwn) {
  EXPECT_EQ(text_at(encode(PostEvent{.reason = "GangScheduling", .action = "TaskGroupMatch"}, {}), "/action"),
            "TaskGroupMatch");
}

TEST(Encode, RepeatsMakeASeries) {
  EXPECT_EQ(parse(encode(event_about("p"), {.count = 3}).body).at("series"),
            parse(R"({"count": 3, "lastObservedTime": "2024-01-01T00:00:00.000250Z"})"));
}

TEST(Encode, AnEventAboutANamespaceLivesInDefault) {
  const ApiWrite write = encode(PostEvent{.regarding = {.kind = "Namespace", .name = "team"}}, {});
  EXPECT_EQ(write.path, "/apis/events.k8s.io/v1/namespaces/default/events");
  EXPECT_EQ(text_at(write, "/metadata/namespace"), "default");
}

TEST(Encode, ALongNoteIsCutBetweenCharacters) {
  const std::string four_bytes = "\U0001F984";
  const auto note_after = [&](const std::string& start) {
    return text_at(encode(event_about("p", start + four_bytes + "tail"), {}), "/note");
  };
  EXPECT_EQ(note_after(std::string(1020, 'a')), std::string(1020, 'a') + four_bytes);
  EXPECT_EQ(note_after(std::string(1021, 'a')), std::string(1021, 'a'));
  EXPECT_EQ(note_after(std::string(1023, 'a')), std::string(1023, 'a'));
}

TEST(Encode, AnEventsNameIsValidWhereverThePodsNameIsCut) {
  for (std::size_t dot = 200; dot < 248; ++dot) {
    const std::string pod = std::string(253, 'a').replace(dot, 5, ".a--a");
    const std::string name =
        text_at(encode(event_about(pod), {.serial = std::numeric_limits<std::uint64_t>::max()}), "/metadata/name");
    EXPECT_LE(name.size(), 253U);
    EXPECT_THAT(name, testing::MatchesRegex(R"([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)"));
    EXPECT_THAT(name, testing::EndsWith("-ffffffffffffffff"));
  }
}

}  // namespace
}  // namespace alicorn::codec
