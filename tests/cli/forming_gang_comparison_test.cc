#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>

#include "cli/reports/differences.h"

namespace alicorn::cli {
namespace {

// A gang of two placeholders, with so many real pods listed as pending beside them.
Reading gang_with(int real_pods, const std::string& state = "Accepted") {
  std::string requests = R"({"placeholder":true,"resource":{"pods":1}},{"placeholder":true,"resource":{"pods":1}})";
  for (int i = 0; i < real_pods; ++i) requests += R"(,{"resource":{"pods":1}})";
  const std::string pending = fmt::format(R"("pendingResource":{{"pods":{}}})", 2 + real_pods);
  return {.root_queue = JsonDocument(
              fmt::format(R"({{"queuename":"root",{0},"children":[{{"queuename":"root.a",{0}}}]}})", pending)),
          .applications = JsonDocument(fmt::format(
              R"([{{"applicationID":"job","queueName":"root.a","applicationState":"{}",{},"requests":[{}]}}])", state,
              pending, requests)),
          .users = JsonDocument("[]"),
          .groups = JsonDocument("[]")};
}

TEST(Comparison, TheRealPodsOfAFormingGangAreNoDifference) {
  EXPECT_THAT(differences_between(gang_with(0), gang_with(2)), testing::IsEmpty());
  EXPECT_THAT(differences_between(gang_with(2), gang_with(0)), testing::IsEmpty());
  EXPECT_EQ(differences_between(gang_with(0, "Running"), gang_with(2, "Running")).size(), 3U);
}

}  // namespace
}  // namespace alicorn::cli
