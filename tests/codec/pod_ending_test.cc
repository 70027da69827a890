#include <fmt/core.h>
#include <gtest/gtest.h>

#include <string>
#include <variant>

#include "base/limits.h"
#include "codec/objects.h"

namespace alicorn::codec {
namespace {

// The deletion was asked for at 10:00:00.
constexpr const char* kDeleted = R"("deletionTimestamp": "2026-03-01T10:00:30Z", "deletionGracePeriodSeconds": 30)";

std::string exit_with(const std::string& reason, int code, const std::string& time = "09:59:00") {
  return fmt::format(R"({{"terminated": {{"reason": "{}", "exitCode": {}, "finishedAt": "2026-03-01T{}Z"}}}})", reason,
                     code, time);
}

std::string with_container(const std::string& phase, const std::string& state, const std::string& last_state = "{}") {
  return fmt::format(R"("phase": "{}", "containerStatuses": [{{"name": "main", "state": {}, "lastState": {}}}])", phase,
                     state, last_state);
}

std::string disrupted_by(const std::string& reason) {
  return fmt::format(
      R"(, "conditions": [{{"type": "DisruptionTarget", "status": "True", "reason": "{}", "message": "why"}}])",
      reason);
}

std::string end_of(const TestPod& pod) { return describe(decode_text(pod.json(), decode_deleted_pod).ending); }

TEST(PodEndings, AFinalPhaseSaysHowThePodEnded) {
  const auto seen = [](const std::string& status) {
    return describe(std::get<PodGone>(fact_of({.status = status})).ending);
  };
  EXPECT_EQ(seen(R"("phase": "Succeeded")"), "it succeeded");
  EXPECT_EQ(seen(R"("phase": "Failed")"), "it failed");
  EXPECT_EQ(seen(with_container("Failed", exit_with("Error", 3))), "it failed: container main exited with code 3");
  EXPECT_EQ(seen(with_container("Failed", exit_with("OOMKilled", 137))),
            "it ran out of memory: container main exited with code 137");
  EXPECT_EQ(seen(R"("phase": "Failed", "reason": "Evicted", "message": "low on disk")"), "it was evicted: low on disk");
  EXPECT_EQ(seen(with_container("Failed", exit_with("Error", 137)) + R"(, "reason": "DeadlineExceeded")"),
            "it failed: DeadlineExceeded");
  EXPECT_EQ(seen(R"("phase": "Failed")" + disrupted_by("DeletionByPodGC")), "it was evicted: why");
}

TEST(PodEndings, WhatContainersDoOnceThePodIsDeletedDoesNotCount) {
  for (const std::string& status : {with_container("Failed", exit_with("Error", 143, "10:00:00")),
                                    with_container("Succeeded", exit_with("Completed", 0, "10:00:05")),
                                    with_container("Running", R"({"running": {}})", exit_with("Error", 1))}) {
    EXPECT_EQ(end_of({.metadata = kDeleted, .status = status}), "it was deleted while it ran") << status;
    EXPECT_EQ(end_of({.metadata = kDeleted, .status = status + disrupted_by("PreemptionByScheduler")}),
              "it was preempted: why");
    EXPECT_EQ(end_of({.metadata = kDeleted, .status = status + disrupted_by("EvictionByEvictionAPI")}),
              "it was evicted: why");
  }
}

TEST(PodEndings, APodThatIsDeletedInACrashLoopHasFailed) {
  EXPECT_EQ(end_of({.metadata = kDeleted,
                    .status = with_container("Running", R"({"waiting": {}})", exit_with("OOMKilled", 137))}),
            "it ran out of memory: container main exited with code 137");
}

TEST(PodEndings, TheDetailIsBounded) {
  const TestPod pod = {.status = R"("phase": "Failed", "reason": "Evicted", "message": )" +
                                 json_string(std::string(100'000, 'x'))};
  EXPECT_EQ(std::get<PodGone>(fact_of(pod)).ending.detail.size(), limits::kEndingBytes);
}

}  // namespace
}  // namespace alicorn::codec
