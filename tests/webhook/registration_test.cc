#include "webhook/registration.h"

#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

namespace alicorn::webhook {
namespace {

TEST(Registration, PointsAtTheServiceAndKeepsWhatAnAdministratorChose) {
  const Address address = {.namespace_name = "yunikorn", .service_name = "hook"};
  boost::json::object chosen = repaired(Registration::Mutating, {}, address, "CA");
  boost::json::object& hook = chosen["webhooks"].at(0).as_object();
  EXPECT_EQ(hook["clientConfig"], boost::json::parse(R"({"caBundle": "Q0E=",
      "service": {"namespace": "yunikorn", "name": "hook", "path": "/mutate", "port": 443}})"));
  EXPECT_EQ(hook["failurePolicy"], "Ignore");

  hook["failurePolicy"] = "Fail";
  hook["timeoutSeconds"] = 3;
  boost::json::object damaged = chosen;
  damaged["webhooks"].at(0).at("rules").emplace_array();
  damaged["webhooks"].as_array().pop_back();
  EXPECT_EQ(repaired(Registration::Mutating, damaged, address, "CA"), chosen);
}

}  // namespace
}  // namespace alicorn::webhook
