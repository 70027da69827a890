#include <gtest/gtest.h>

#include <limits>
#include <string>

#include "codec/objects.h"

namespace alicorn::codec {
namespace {

std::string container(const std::string& cpu, const std::string& more = "") {
  return "{" + more + R"("resources": {"requests": {"cpu": )" + json_string(cpu) + "}}}";
}

std::string sidecar(const std::string& cpu) { return container(cpu, R"("restartPolicy": "Always", )"); }

Amount millicores(const TestPod& pod) { return decoded(pod).requests.edit()[kVcore]; }

TEST(Requests, ContainersAddUpAndOnlyPositiveRequestsCount) {
  const PodSpec pod = decoded({.spec = R"("containers": [
      {"resources": {"requests": {"cpu": "250m", "memory": "1Ki", "example.com/none": "0"}, "limits": {"cpu": "9"}}},
      {"resources": {"requests": {"cpu": 1.5, "memory": "100m", "nvidia.com/gpu": 2}}},
      {}])"});
  EXPECT_EQ(pod.requests, (ResourceMap{{"vcore", 1750}, {"memory", 1025}, {"nvidia.com/gpu", 2}, {"pods", 1}}));
}

TEST(Requests, AnInitContainerRunsBesideTheSidecarsDeclaredBeforeIt) {
  const auto with_init = [](const std::string& list) {
    return millicores({.spec = R"("containers": [)" + container("1") + R"(], "initContainers": [)" + list + "]"});
  };
  EXPECT_EQ(with_init(container("500m")), 1000);
  EXPECT_EQ(with_init(container("3") + "," + container("2")), 3000);
  EXPECT_EQ(with_init(sidecar("500m") + "," + container("3")), 3500);
  EXPECT_EQ(with_init(container("3") + "," + sidecar("500m")), 3000);
  EXPECT_EQ(with_init(sidecar("2") + "," + sidecar("2")), 5000);
}

TEST(Requests, PodLevelRequestsReplaceTheContainersAndOverheadIsAdded) {
  const PodSpec pod = decoded({.spec = R"(
      "initContainers": [{"resources": {"requests": {"cpu": "8"}}}],
      "containers": [{"resources": {"requests": {"cpu": "1", "memory": "10", "example.com/x": "1"}}}],
      "resources": {"requests": {"cpu": "2", "hugepages-2Mi": "2Mi", "example.com/x": "5"}},
      "overhead": {"cpu": "100m", "memory": "5"})"});
  EXPECT_EQ(
      pod.requests,
      (ResourceMap{{"vcore", 2100}, {"memory", 15}, {"hugepages-2Mi", 2 << 20}, {"example.com/x", 1}, {"pods", 1}}));
}

TestPod resized(const std::string& wanted, const std::string& allocated, const std::string& actual) {
  const std::string status = R"("name": "main", "allocatedResources": {"cpu": )" + json_string(allocated) + "}, ";
  return {.spec = R"("containers": [)" + container(wanted, R"("name": "main", )") + "]",
          .status = R"("containerStatuses": [{"name": "other", "allocatedResources": {"cpu": "99"}}, )" +
                    container(actual, status) + "]"};
}

TEST(Requests, DuringAResizeTheLargestSizeCounts) {
  EXPECT_EQ(millicores(resized("3", "2", "1")), 3000);
  EXPECT_EQ(millicores(resized("1", "3", "2")), 3000);
  EXPECT_EQ(millicores(resized("2", "1", "3")), 3000);
}

TEST(Requests, ASidecarCanBeResized) {
  EXPECT_EQ(millicores(
                {.spec = R"("initContainers": [)" + container("1", R"("name": "s", "restartPolicy": "Always", )") + "]",
                 .status = R"("initContainerStatuses": [)" + container("2", R"("name": "s", )") + "]"}),
            2000);
}

TEST(Requests, AnInfeasibleResizeDoesNotCount) {
  const auto with_status = [](const std::string& more) {
    TestPod pod = resized("64", "2", "1");
    pod.status += "," + more;
    return millicores(pod);
  };
  EXPECT_EQ(with_status(R"("resize": "Infeasible")"), 2000);
  EXPECT_EQ(with_status(R"("conditions": [{"type": "PodResizePending", "reason": "Infeasible"}])"), 2000);
  EXPECT_EQ(with_status(R"("conditions": [{"type": "PodResizePending", "reason": "Deferred"}])"), 64'000);
  EXPECT_EQ(millicores({.spec = resized("64", "2", "1").spec,
                        .status = R"("resize": "Infeasible", "containerStatuses": [{"name": "main"}])"}),
            64'000);
}

TestPod resized_as_a_whole(const std::string& wanted, const std::string& allocated, const std::string& actual) {
  return {.spec = R"("containers": [{"resources": {"requests": {"cpu": "500m", "memory": "10"}}}],
                     "resources": {"requests": {"cpu": )" +
                  json_string(wanted) + "}}",
          .status = R"("allocatedResources": {"memory": "10", "cpu": )" + json_string(allocated) +
                    R"(}, "resources": {"requests": {"memory": "1", "cpu": )" + json_string(actual) + "}}"};
}

TEST(Requests, DuringAPodLevelResizeTheLargestSizeCounts) {
  const ResourceMap largest = {{"vcore", 8000}, {"memory", 10}, {"pods", 1}};
  EXPECT_EQ(decoded(resized_as_a_whole("8", "2", "1")).requests, largest);
  EXPECT_EQ(decoded(resized_as_a_whole("2", "8", "1")).requests, largest);
  EXPECT_EQ(decoded(resized_as_a_whole("2", "2", "8")).requests, largest);
}

TEST(Requests, AnInfeasiblePodLevelResizeDoesNotCount) {
  const auto pending_as = [](const std::string& reason) {
    TestPod pod = resized_as_a_whole("64", "2", "1");
    pod.status += R"(, "conditions": [{"type": "PodResizePending", "reason": )" + json_string(reason) + "}]";
    return millicores(pod);
  };
  EXPECT_EQ(pending_as("Infeasible"), 2000);
  EXPECT_EQ(pending_as("Deferred"), 64'000);
}

TEST(Requests, SumsSaturate) {
  EXPECT_EQ(
      millicores({.spec = R"("overhead": {"cpu": "1"}, "containers": [)" + container("5P") + "," + container("5P") +
                          R"(], "initContainers": [)" + sidecar("1e400") + "," + container("9E") + "]"}),
      std::numeric_limits<Amount>::max());
}

}  // namespace
}  // namespace alicorn::codec
