#include "webhook/registration.h"

#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

namespace alicorn::webhook {
namespace {

TEST(Registration, PointsAtTheServiceAndKeepsWhatAnAdministratorChose) {
  const Address address = {.namespace_name = "yunikorn", .service_name = "hook"};
  boost::json::object chosen = repaired(Registration::Mutating, {}, address, {}, "CA");
  boost::json::object& hook = chosen["webhooks"].at(0).as_object();
  EXPECT_EQ(hook["clientConfig"], boost::json::parse(R"({"caBundle": "Q0E=",
      "service": {"namespace": "yunikorn", "name": "hook", "path": "/mutate", "port": 443}})"));
  EXPECT_EQ(hook["failurePolicy"], "Ignore");

  hook["failurePolicy"] = "Fail";
  hook["timeoutSeconds"] = 3;
  boost::json::object damaged = chosen;
  damaged["webhooks"].at(0).at("rules").emplace_array();
  damaged["webhooks"].as_array().pop_back();
  EXPECT_EQ(repaired(Registration::Mutating, damaged, address, {}, "CA"), chosen);
}

boost::json::object validating_after(const boost::json::object& present) {
  return repaired(Registration::Validating, present, {.namespace_name = "yunikorn", .service_name = "hook"}, {}, "CA");
}

TEST(Registration, FailsClosedOnlyWhileConditionsAreKept) {
  const boost::json::object first = validating_after({});
  ASSERT_EQ(first.at("webhooks").as_array().size(), 1);
  EXPECT_EQ(first.at("webhooks").at(0).at("failurePolicy"), "Ignore");
  boost::json::object second = validating_after(first);
  EXPECT_EQ(second.at("webhooks").at(1).at("failurePolicy"), "Fail");
  EXPECT_EQ(validating_after(second), second);

  for (boost::json::value& hook : second["webhooks"].as_array()) hook.as_object().erase("matchConditions");
  EXPECT_EQ(validating_after(second).at("webhooks").as_array().size(), 1);
}

TEST(Registration, KeepsAnAdministratorsPolicyAndConditionOnTheClosedHook) {
  boost::json::object chosen = validating_after(validating_after({}));
  boost::json::object& hook = chosen["webhooks"].at(1).as_object();
  hook["failurePolicy"] = "Ignore";
  hook["matchConditions"].as_array().push_back(boost::json::parse(R"({"name": "theirs", "expression": "true"})"));
  boost::json::object damaged = chosen;
  damaged["webhooks"].at(1).at("matchConditions").at(0).at("expression") = "false";
  EXPECT_EQ(validating_after(damaged), chosen);
}

}  // namespace
}  // namespace alicorn::webhook
