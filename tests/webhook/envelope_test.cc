#include <gmock/gmock.h>

#include <string>

#include "webhook/reviewing.h"

namespace alicorn::webhook {
namespace {

TEST(Envelope, RefusesWhatIsNoReview) {
  const ClusterState cluster = cluster_with({});
  for (const std::string_view path : {kMutatePath, kValidatePath}) {
    EXPECT_EQ(post(cluster, path, "").status, http::Status::BadRequest);
    EXPECT_EQ(post(cluster, path, "{}", "text/plain").status, http::Status::UnsupportedMediaType);
    for (const char* body : {"{", "{}", "[]", R"({"request": 1})", "{\"request\":{\"uid\":\"not UTF-8: \xB3\"}}"}) {
      const auto verdict = verdict_in(post(cluster, path, body, "Application/JSON; charset=utf-8"));
      EXPECT_EQ(text_of(verdict.at("uid")), "yunikorn-invalid-body");
      EXPECT_THAT(refusal_in(verdict), testing::HasSubstr("cannot be read"));
    }
  }
}

// Under another UID the API server would admit it.
TEST(Envelope, RefusesAnUnreadableObjectUnderTheRightUid) {
  for (const std::string& odd : {std::string(2000, '[') + std::string(2000, ']'), std::string("1e999")}) {
    const std::string review = review_of("Pod", "team", {.name = "ann"}, R"({"x":)" + odd + "}", "");
    const auto verdict = verdict_in(post(cluster_with({}), "/mutate?timeout=10s", review));
    EXPECT_EQ(text_of(verdict.at("uid")), "u-1");
    EXPECT_THAT(refusal_in(verdict), testing::HasSubstr("cannot be read"));
  }
}

}  // namespace
}  // namespace alicorn::webhook
