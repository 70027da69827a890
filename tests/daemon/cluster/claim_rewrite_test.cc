#include "daemon/cluster/claim_rewrite.h"

#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "codec/protobuf.h"
#include "daemon/cluster/write_outcome.h"

namespace alicorn::cluster {
namespace {

class ClaimRewriteTest : public testing::Test {
 protected:
  static kube::Response read_at(const std::string& version) {
    using codec::protobuf::field;
    return {.status = 200, .body = std::string("k8s\0", 4) + field(2, field(1, field(6, version)))};
  }
  WriteOutcome outcome_after(const kube::Response& read) const {
    return outcome_of(rewrite_of(ProtectClaim{.claim = claim}, read).error());
  }

  std::shared_ptr<const ResourceClaimSpec> claim =
      std::make_shared<const ResourceClaimSpec>(ResourceClaimSpec{.key = "team/c", .resource_version = "7"});
  kube::Response immutable = {.status = 422, .body = R"({"message":"spec: Invalid value: field is immutable"})"};
};

TEST_F(ClaimRewriteTest, IsOnlyForAFinalizerOrConsumers) {
  EXPECT_EQ(claim_to_rewrite(ProtectClaim{.claim = claim}, immutable), claim.get());
  EXPECT_EQ(claim_to_rewrite(SetClaimStatus{.claim = claim}, immutable), claim.get());
  EXPECT_EQ(claim_to_rewrite(SetClaimStatus{.claim = claim, .deallocates = true}, immutable), nullptr);
  EXPECT_EQ(
      claim_to_rewrite(SetClaimStatus{.claim = claim, .allocation = std::make_shared<DeviceAllocation>()}, immutable),
      nullptr);
  EXPECT_EQ(claim_to_rewrite(Bind{}, immutable), nullptr);
}

TEST_F(ClaimRewriteTest, FollowsNoOtherRefusal) {
  for (const kube::Response& response :
       {kube::Response{.status = 422, .body = "Too many"},
        {.status = 422, .body = R"({"message":"admission webhook \"w\" denied it: field is immutable"})"},
        {.status = 422, .body = immutable.body, .resent = true},
        {.status = 500, .body = immutable.body}}) {
    EXPECT_EQ(claim_to_rewrite(ProtectClaim{.claim = claim}, response), nullptr) << response.body;
  }
}

TEST_F(ClaimRewriteTest, PutsTheVersionThatWasKnown) {
  EXPECT_TRUE(rewrite_of(ProtectClaim{.claim = claim}, read_at("7")).value().path.ends_with("/c"));
  EXPECT_TRUE(rewrite_of(SetClaimStatus{.claim = claim}, read_at("7")).value().path.ends_with("/c/status"));
}

TEST_F(ClaimRewriteTest, AReadThatIsOfNoUseEndsTheWrite) {
  EXPECT_EQ(outcome_after(read_at("8")), WriteOutcome::Overtaken);
  EXPECT_EQ(outcome_after({.status = 404, .resent = true}), WriteOutcome::Overtaken);
  EXPECT_EQ(outcome_after({.status = 403}), WriteOutcome::Refused);
  EXPECT_EQ(outcome_after({.status = 200, .body = "{}"}), WriteOutcome::Refused);
  EXPECT_EQ(outcome_after({.failure = kube::Failure::TimedOut}), WriteOutcome::NotTried);
}

}  // namespace
}  // namespace alicorn::cluster
