#include <gmock/gmock.h>

#include <optional>
#include <string>

#include "codec/objects.h"

namespace alicorn::codec {
namespace {

std::string allowing_preemption(const std::string& value) {
  return R"("annotations": {"yunikorn.apache.org/allow-preemption": )" + json_string(value) + "}";
}

DisruptionBudgetSpec budget_with(const std::string& spec, const std::string& status = "") {
  return decode_text(R"({"metadata": {"namespace": "team", "name": "b", "generation": 2}, "spec": {)" + spec +
                         R"(}, "status": {)" + status + "}}",
                     decode_disruption_budget);
}

TEST(Pod, ReadsItsTermsOfPreemption) {
  const PodSpec meek = decoded({.spec = R"("priorityClassName": "low", "preemptionPolicy": "Never")"});
  EXPECT_EQ(meek.priority_class, "low");
  EXPECT_FALSE(meek.may_preempt);
  EXPECT_TRUE(decoded({}).may_preempt);
  EXPECT_EQ(decoded({.metadata = allowing_preemption("true")}).allows_preemption, true);
  EXPECT_EQ(decoded({.metadata = allowing_preemption("false")}).allows_preemption, false);
  EXPECT_EQ(decoded({.metadata = allowing_preemption("no")}).allows_preemption, std::nullopt);
}

TEST(PriorityClass, AllowsPreemptionUnlessItSaysFalse) {
  const auto saying = [](const std::string& value) {
    return decode_text(R"({"metadata": {"name": "c", )" + allowing_preemption(value) + "}}", decode_priority_class);
  };
  EXPECT_EQ(saying("").name, "c");
  EXPECT_TRUE(saying("").allows_preemption);
  EXPECT_FALSE(saying("false").allows_preemption);
}

TEST(DisruptionBudget, WithoutASelectorCoversNoPodAndWithAnEmptyOneAll) {
  EXPECT_EQ(budget_with("").selector, matching_nothing());
  EXPECT_EQ(budget_with(R"("selector": {})").selector, LabelSelector{});
  const DisruptionBudgetSpec budget = budget_with(R"("selector": {"matchLabels": {"a": "b"}})");
  EXPECT_EQ(budget.selector, (LabelSelector{{.key = "a", .values = {"b"}}}));
  EXPECT_EQ(budget.namespace_name, "team");
  EXPECT_EQ(budget.name, "b");
}

TEST(DisruptionBudget, AllowsNothingWhileItsStatusIsBehind) {
  EXPECT_EQ(budget_with("", R"("observedGeneration": 2, "disruptionsAllowed": 3)").disruptions_allowed, 3);
  EXPECT_EQ(budget_with("", R"("observedGeneration": 1, "disruptionsAllowed": 3)").disruptions_allowed, 0);
}

}  // namespace
}  // namespace alicorn::codec
