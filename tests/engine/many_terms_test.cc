#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "constraints/preferences/placed_terms.h"
#include "harness/scenario.h"

namespace alicorn::test {
namespace {

using testing::ElementsAre;

// Each namespace has a pod on the fuller node that draws pods with the label role=web.
TEST(ManyTerms, PastTheLimitPlacedTermsAreIgnoredInThatNamespaceAlone) {
  constexpr std::size_t kTermsInPod = 32;
  Scenario scenario;
  scenario.play("node full cpu=100 labels=zone:full");
  scenario.play("node empty cpu=1000 labels=zone:empty");
  for (const std::string tenant : {"calm", "busy"}) {
    scenario.play("namespace " + tenant);
    scenario.play(fmt::format("pod {0} namespace={0} cpu=10 on=full prefer-near=1@zone/role:In:web", tenant));
  }
  EXPECT_THAT(scenario.play("pod early namespace=busy labels=role:web"), ElementsAre("bind early full"));

  for (std::size_t pod = 0; pod * kTermsInPod < constraints::PlacedTerms::kMostCompared; ++pod) {
    std::string line = fmt::format("pod more{} namespace=busy on=full", pod);
    for (std::size_t i = 0; i < kTermsInPod; ++i)
      line += fmt::format(" prefer-near=1@zone/role:In:web|other{}-{}", pod, i);
    scenario.play(line);
  }
  EXPECT_THAT(scenario.play("pod late namespace=busy labels=role:web"), ElementsAre("bind late empty"));
  EXPECT_THAT(scenario.play("pod neighbour namespace=calm labels=role:web"), ElementsAre("bind neighbour full"));
}

}  // namespace
}  // namespace alicorn::test
