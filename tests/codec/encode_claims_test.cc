#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "codec/encode.h"
#include "codec/objects.h"

namespace alicorn::codec {
namespace {

using boost::json::parse;

constexpr const char* kClaimPath = "/apis/resource.k8s.io/v1/namespaces/team/resourceclaims/c";

std::shared_ptr<ResourceClaimSpec> claim_to_write() {
  return std::make_shared<ResourceClaimSpec>(ResourceClaimSpec{.key = "team/c", .uid = "c-1", .resource_version = "7"});
}

PodSpecPtr owner_of_claim() {
  return std::make_shared<PodSpec>(
      PodSpec{.uid = "u-1", .namespace_name = "team", .name = "p", .resource_version = "9"});
}

SetClaimStatus allocating(DeviceAllocation allocation, std::shared_ptr<ResourceClaimSpec> claim = claim_to_write()) {
  return {.claim = std::move(claim), .allocation = std::make_shared<DeviceAllocation>(std::move(allocation))};
}

boost::json::value written_at(const SetClaimStatus& update, const std::string& pointer) {
  return parse(encode(update).body).at_pointer("/status/allocation" + pointer);
}

TEST(EncodeClaim, TheFinalizerJoinsTheOthersOnce) {
  const auto claim = claim_to_write();
  for (const std::vector<std::string>& present : {std::vector<std::string>{"a.io/f"}, {"a.io/f", kClaimFinalizer}}) {
    claim->finalizers = present;
    const ApiWrite write = encode(ProtectClaim{.claim = claim});
    EXPECT_EQ(write.path, kClaimPath);
    EXPECT_EQ(write.content_type, "application/merge-patch+json");
    EXPECT_EQ(parse(write.body), parse(R"({"metadata": {"resourceVersion": "7",
        "finalizers": ["a.io/f", "resource.kubernetes.io/delete-protection"]}})"));
  }
}

TEST(EncodeClaim, ConsumersAloneLeaveTheAllocationAndDeallocationClearsAll) {
  const ApiWrite write = encode(SetClaimStatus{
      .claim = claim_to_write(),
      .consumers = {{.name = "p", .uid = "1"}, {.api_group = "a.io", .resource = "groups", .name = "g", .uid = "2"}}});
  EXPECT_EQ(write.path, std::string(kClaimPath) + "/status");
  EXPECT_EQ(parse(write.body), parse(R"({"metadata": {"resourceVersion": "7"}, "status": {"reservedFor": [
      {"resource": "pods", "name": "p", "uid": "1"}, {"apiGroup": "a.io", "resource": "groups", "name": "g", "uid": "2"}]}})"));
  EXPECT_EQ(parse(encode(SetClaimStatus{.claim = claim_to_write(), .deallocates = true}).body).at("status"),
            parse(R"({"reservedFor": null, "allocation": null, "devices": null})"));
}

TEST(EncodeClaim, AnAllocationReadsBackAsItWasWritten) {
  const auto claim = claim_to_write();
  claim->requests = DeviceRequests{.requests = {{{.name = "r", .tolerations_json = R"([{"operator":"Exists"}])"}}}};
  const DeviceAllocation allocation = {
      .devices = {{.request = "r", .device = {"a.io", "p", "d"}, .admin_access = true},
                  {.request = "s/t",
                   .device = {"a.io", "p", "e"},
                   .is_share = true,
                   .consumed = {{"cores", 1500}, {"memory", 2048'000}, {"none", 0}}}},
      .nodes = std::vector{NodeSelectorTerm{
          .labels = {{.key = "a", .op = Operator::Lt, .values = {"3"}}, {.key = "b", .op = Operator::DoesNotExist}},
          .fields = {{.key = "metadata.name", .values = {"n1"}}}}}};
  const SetClaimStatus update = allocating(allocation, claim);
  EXPECT_EQ(*decode_text(encode(update).body, decode_resource_claim).allocation, allocation);
  EXPECT_EQ(written_at(update, "/devices/results/0/tolerations"), parse(R"([{"operator": "Exists"}])"));
  EXPECT_EQ(written_at(update, "/devices/results/1/consumedCapacity"),
            parse(R"({"cores": "1500m", "memory": "2Ki", "none": "0"})"));
  EXPECT_EQ(decode_text(encode(allocating({})).body, decode_resource_claim).allocation->nodes, std::nullopt);
}

TEST(EncodeClaim, AShareIdIsAUuidThatOnlyARepeatedWriteHasAgain) {
  const auto id_of = [](const std::string& uid, const std::string& version, const std::string& index) {
    const auto claim = claim_to_write();
    claim->uid = uid;
    claim->resource_version = version;
    const SetClaimStatus update = allocating({.devices = {{.is_share = true}, {.is_share = true}}}, claim);
    return std::string(written_at(update, "/devices/results/" + index + "/shareID").as_string());
  };
  EXPECT_THAT(id_of("a", "1", "0"), testing::MatchesRegex("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"));
  EXPECT_THAT((std::set{id_of("a", "1", "0"), id_of("a", "1", "0"), id_of("a", "1", "1"), id_of("a", "2", "0"),
                        id_of("b", "1", "0")}),
              testing::SizeIs(4));
}

TEST(EncodeClaim, ConfigIsThatOfEachClassOnceAndThenTheClaimsForWhatWasChosen) {
  const auto claim = claim_to_write();
  claim->config = std::vector<ClaimConfig>{{.opaque = "1"},
                                           {.requests = {"b"}, .opaque = "2"},
                                           {.requests = {"b/big"}, .opaque = "3"},
                                           {.requests = {"b/big", "b/small"}, .opaque = "4"}};
  SetClaimStatus update = allocating({.devices = {{.request = "a", .device_class = "gpu"},
                                                  {.request = "a", .device_class = "gpu"},
                                                  {.request = "b/small", .device_class = "mig"},
                                                  {.request = "c", .device_class = "gpu"}}},
                                     claim);
  const auto gpu = std::make_shared<DeviceClassSpec>(DeviceClassSpec{.key = "gpu", .config = {"5", "6"}});
  update.classes = {std::make_shared<DeviceClassSpec>(DeviceClassSpec{.key = "mig", .config = {"7"}}), gpu, gpu};
  EXPECT_EQ(written_at(update, "/devices/config"), parse(R"([
      {"source": "FromClass", "requests": ["a", "c"], "opaque": 5}, {"source": "FromClass", "requests": ["a", "c"], "opaque": 6},
      {"source": "FromClass", "requests": ["b/small"], "opaque": 7}, {"source": "FromClaim", "opaque": 1},
      {"source": "FromClaim", "requests": ["b"], "opaque": 2},
      {"source": "FromClaim", "requests": ["b/big", "b/small"], "opaque": 4}])"));
}

TEST(EncodeClaim, ParametersWithANullGoInAJsonPatchThatIsConditionalToo) {
  const auto claim = claim_to_write();
  claim->config = std::vector<ClaimConfig>{{.opaque = R"({"a":null})"}};
  SetClaimStatus update = allocating({}, claim);
  update.consumers = {{.name = "p", .uid = "1"}};
  EXPECT_EQ(encode(update).content_type, "application/json-patch+json");
  EXPECT_EQ(parse(encode(update).body), parse(R"([{"op": "add", "path": "/metadata/resourceVersion", "value": "7"},
      {"op": "add", "path": "/status/reservedFor", "value": [{"resource": "pods", "name": "p", "uid": "1"}]},
      {"op": "add", "path": "/status/allocation",
       "value": {"devices": {"results": [], "config": [{"source": "FromClaim", "opaque": {"a": null}}]}}}])"));
}

TEST(EncodeClaim, OneForExtendedResourcesBelongsToItsPodAndIsProtected) {
  const DeviceRequests requests = {.requests = {{{.name = "r0", .device_class = "gpu", .count = 2}}}};
  const ApiWrite write = encode(CreateExtendedClaim{.pod = owner_of_claim(), .name = "c", .requests = requests});
  EXPECT_EQ(write.method, "POST");
  EXPECT_EQ(write.path + "/c", kClaimPath);
  const ResourceClaimSpec claim = decode_text(write.body, decode_resource_claim);
  EXPECT_EQ(std::tie(claim.key, claim.owner_uid, claim.serves_extended_resources), std::tuple("team/c", "u-1", true));
  EXPECT_THAT(claim.finalizers, testing::ElementsAre(kClaimFinalizer));
  EXPECT_EQ(*claim.requests, requests);

  const ApiWrite deletion = encode(DeleteExtendedClaim{.claim = claim_to_write()});
  EXPECT_EQ(deletion.method, "DELETE");
  EXPECT_EQ(deletion.path, kClaimPath);
  EXPECT_EQ(parse(deletion.body).at("preconditions"), parse(R"({"uid": "c-1"})"));
}

TEST(EncodeClaim, ThePodsStatusNamesItOrIsCleared) {
  const ApiWrite write =
      encode(NameExtendedClaim{.pod = owner_of_claim(), .claim = "c", .mappings = {{"main", "a.io/gpu", "r0"}}});
  EXPECT_EQ(write.path, "/api/v1/namespaces/team/pods/p/status");
  EXPECT_EQ(parse(write.body), parse(R"({"metadata": {"uid": "u-1", "resourceVersion": "9"},
      "status": {"extendedResourceClaimStatus": {"resourceClaimName": "c",
      "requestMappings": [{"containerName": "main", "resourceName": "a.io/gpu", "requestName": "r0"}]}}})"));
  EXPECT_EQ(parse(encode(NameExtendedClaim{.pod = owner_of_claim()}).body).at("status"),
            parse(R"({"extendedResourceClaimStatus": null})"));
}

}  // namespace
}  // namespace alicorn::codec
