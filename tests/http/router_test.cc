#include "http/router.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <utility>

namespace alicorn::http {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;
using testing::Pair;

Response route(std::string method, std::string target) {
  const auto echo = [](const Call& call) {
    Response response;
    for (const auto& [key, value] : call.path) response.body += fmt::format("{}={};", key, value);
    for (const auto& [key, value] : call.query) response.body += fmt::format("?{}={};", key, value);
    return response;
  };
  Router router;
  router.add({.pattern = "/nodes/{name}/pods", .headers = {{"Shared", "yes"}}, .handler = echo});
  router.add({.method = "POST", .pattern = "/check", .handler = echo});
  router.add({.pattern = "/files/{path...}", .handler = echo});
  return router({.method = std::move(method), .target = std::move(target)});
}

TEST(Router, ALastVariableMayTakeAllTheRest) {
  EXPECT_EQ(route("GET", "/files/a").body, "path=a;");
  EXPECT_EQ(route("GET", "/files/a%2Fb//c/").body, "path=a/b//c/;");
  EXPECT_EQ(route("GET", "/files/").status, Status::NotFound);
}

TEST(Router, DecodesThePathAndTheQuery) {
  EXPECT_EQ(route("GET", "/n%6Fdes/a+b%252F/pods?x=1+%32&flag&x=3&bad=%z").body, "name=a+b%2F;?flag=;?x=1 2;");
  EXPECT_EQ(route("GET", "/nodes/%zz/pods").status, Status::BadRequest);
  EXPECT_EQ(route("GET", "/nodes/a/pods%").status, Status::BadRequest);
}

TEST(Router, AnUnknownPathIsPlainText) {
  for (const char* target : {"/", "", "*", "/nodes", "/nodes//pods", "/nodes/a%2Fb/pods", "/nodes/a/pods/more"}) {
    const Response response = route("GET", target);
    EXPECT_EQ(response.status, Status::NotFound) << target;
    EXPECT_EQ(response.body, "404 page not found\n");
  }
}

TEST(Router, AWrongMethodIsToldTheRightOnes) {
  const Response response = route("HEAD", "/nodes/a/pods");
  EXPECT_EQ(response.status, Status::MethodNotAllowed);
  EXPECT_THAT(response.headers, Contains(Pair("Allow", "GET, OPTIONS")));
  EXPECT_THAT(response.headers, Not(Contains(Pair("Shared", "yes"))));
  EXPECT_THAT(route("GET", "/check").headers, Contains(Pair("Allow", "OPTIONS, POST")));
}

TEST(Router, APreflightGetsTheRoutesHeaders) {
  const Response response = route("OPTIONS", "/nodes/a/pods");
  EXPECT_EQ(response.status, Status::Ok);
  EXPECT_EQ(response.body, "");
  EXPECT_THAT(response.headers, ElementsAre(Pair("Shared", "yes"), Pair("Allow", "GET, OPTIONS")));
}

TEST(Router, RedirectsAnUntidyPath) {
  for (const char* target : {"/nodes/A/pods/?x", "//nodes//A/pods?x", "/NODES/A/Pods?x", "/../nodes/b/../A/./pods?x"}) {
    const Response response = route("GET", target);
    EXPECT_EQ(response.status, Status::MovedPermanently) << target;
    EXPECT_THAT(response.headers, ElementsAre(Pair("Location", "/nodes/A/pods?x"))) << target;
  }
  EXPECT_EQ(route("POST", "/check/").status, Status::TemporaryRedirect);
}

TEST(Router, ARedirectKeepsANameOutOfTheHeaderSyntax) {
  EXPECT_THAT(route("GET", "/nodes/a%0D%0Ab%252F%3F/pods/").headers,
              ElementsAre(Pair("Location", "/nodes/a%0D%0Ab%252F%3F/pods")));
}

}  // namespace
}  // namespace alicorn::http
