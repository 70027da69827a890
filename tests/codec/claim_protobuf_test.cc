#include "codec/claim_protobuf.h"

#include <gtest/gtest.h>

#include <memory>
#include <random>
#include <string>

#include "codec/protobuf.h"

namespace alicorn::codec {
namespace {

using namespace std::string_literals;
using protobuf::field;

// A varint, eight bytes and four bytes, as the fields 7 to 9.
const std::string kNumberFields = "\x38\xAC\x02"s +
                                  "\x41"
                                  "12345678" +
                                  "\x4D"
                                  "1234";

std::string stored_claim(const std::string& finalizers, const std::string& consumers,
                         const std::string& version = "7") {
  const std::string metadata = field(1, "c") + field(6, version) + kNumberFields + finalizers + field(17, "managed");
  const std::string status = field(1, R"({"spaced": "<"})") + consumers + field(4, "devices");
  return "k8s\0"s + field(1, "type") +
         field(2, field(1, metadata) + field(2, std::string(300, ' ')) + field(3, status)) + field(3, "");
}

std::shared_ptr<const ResourceClaimSpec> known_claim() {
  return std::make_shared<const ResourceClaimSpec>(
      ResourceClaimSpec{.key = "team/c", .resource_version = "7", .finalizers = {"a.io/f"}});
}

TEST(Protobuf, WritesTagsAndLengthsAsVarints) {
  EXPECT_EQ(field(14, "ab"),
            "\x72\x02"
            "ab");
  EXPECT_EQ(field(17, std::string(300, 'x')).substr(0, 4), "\x8A\x01\xAC\x02");
}

TEST(Protobuf, RefusesWhatIsNoMessage) {
  const std::string longest_length = std::string(9, '\xFF') + "\x01";
  for (const std::string& bytes :
       {"\x0A"s, "\x0A\x02x"s, "\x0A" + longest_length, "\x08" + std::string(11, '\x80'), "\x0B"s, "\x02\x00"s,
        "\x09"
        "1234567"s}) {
    EXPECT_FALSE(protobuf::fields_of(bytes)) << testing::PrintToString(bytes);
  }
}

TEST(ClaimInProtobuf, GainsTheFinalizerAndKeepsEveryOtherByte) {
  const ApiWrite put = encode_edit(ProtectClaim{.claim = known_claim()}, stored_claim(field(14, "a.io/f"), "")).value();
  EXPECT_EQ(put.method, "PUT");
  EXPECT_EQ(put.path, encode_read(*known_claim()).path);
  EXPECT_EQ(put.content_type, "application/vnd.kubernetes.protobuf");
  EXPECT_EQ(put.body, stored_claim(field(14, "a.io/f") + field(14, kClaimFinalizer), ""));
}

TEST(ClaimInProtobuf, HasItsConsumersReplacedOrRemoved) {
  const std::string stored = stored_claim("", field(2, "one") + field(2, "two"));
  const ApiWrite put =
      encode_edit(SetClaimStatus{.claim = known_claim(), .consumers = {{.name = "p", .uid = "u"}}}, stored).value();
  EXPECT_EQ(put.path, "/apis/resource.k8s.io/v1/namespaces/team/resourceclaims/c/status");
  EXPECT_EQ(put.body, stored_claim("", field(2, field(1, "") + field(3, "pods") + field(4, "p") + field(5, "u"))));
  EXPECT_EQ(encode_edit(SetClaimStatus{.claim = known_claim()}, stored).value().body, stored_claim("", ""));
}

TEST(ClaimInProtobuf, IsEditedOnlyAtTheVersionThatWasKnown) {
  const ProtectClaim protection{.claim = known_claim()};
  EXPECT_EQ(encode_edit(protection, stored_claim("", "", "8")).error(), ClaimEditError::OtherVersion);
  for (const std::string& stored : {stored_claim("", "", ""), stored_claim(field(6, "8"), ""), "{}"s, "k8s\0"s}) {
    EXPECT_EQ(encode_edit(protection, stored).error(), ClaimEditError::Malformed);
  }
}

TEST(ClaimInProtobuf, DamagedBytesAreRefusedOrGiveAMessageThatNeedsNoSecondEdit) {
  const ProtectClaim protection{.claim = known_claim()};
  std::mt19937 random(1);
  int edited = 0;
  constexpr int kRounds = 3000;
  for (int round = 0; round < kRounds; ++round) {
    std::string bytes = stored_claim(field(14, "a.io/f"), field(2, "one"));
    for (int n = 0; n < 3; ++n) bytes[random() % bytes.size()] = static_cast<char>(random());
    if (round % 4 == 0) bytes.resize(random() % bytes.size());
    const auto put = encode_edit(protection, bytes);
    if (!put) continue;
    ++edited;
    EXPECT_EQ(encode_edit(protection, put->body).value().body, put->body) << round;
  }
  EXPECT_GT(edited, 0);
  EXPECT_LT(edited, kRounds);
}

}  // namespace
}  // namespace alicorn::codec
