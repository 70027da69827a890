#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "base/limits.h"
#include "codec/kinds.h"
#include "codec/objects.h"
#include "codec/prune.h"

namespace alicorn::codec {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

constexpr const char* kWholeClass = R"({"metadata": {"name": "gpu", "creationTimestamp": "1970-01-01T00:01:00Z"},
  "spec": {"extendedResourceName": "a.io/gpu", "selectors": [{"cel": {"expression": "true"}}],
           "config": [{"opaque": {"driver": "a.io", "parameters": {"key": "SECRET"}}}]}})";

constexpr const char* kWholeSlice = R"({"metadata": {"name": "s"}, "spec": {"driver": "a.io", "nodeName": "n1",
  "pool": {"name": "p", "generation": 3, "resourceSliceCount": 2},
  "sharedCounters": [{"name": "gpu-0", "counters": {"memory": {"value": "1Ki"}}}],
  "devices": [{"name": "d", "allowMultipleAllocations": true,
    "attributes": {"i": {"int": -1}, "b": {"bool": false}, "b.io/s": {"string": ""}, "v": {"version": "1.2.3"},
                   "list": {"ints": [1]}},
    "capacity": {"cores": {"value": "1500m", "requestPolicy": {"default": "1", "validValues": ["1", "500m"]}},
                 "b.io/memory": {"value": "1Ki", "requestPolicy": {"validRange": {"min": "0", "max": "8", "step": "2"}}}},
    "consumesCounters": [{"counterSet": "gpu-0", "counters": {"memory": {"value": "2"}}}],
    "taints": [{"key": "a", "effect": "None"}, {"key": "b", "value": "1", "effect": "NoExecute"}]},
    {"name": "local", "bindsToNode": true}, {"name": "late", "bindingConditions": ["Ready"]},
    {"name": "cpu", "nodeAllocatableResourceMappings": {"cpu": {}}}]}})";

constexpr const char* kWholeClaim = R"({"metadata": {"namespace": "team", "name": "c", "uid": "c-1",
    "resourceVersion": "7", "finalizers": ["a.io/keep"], "deletionTimestamp": "2026-01-01T00:00:00Z",
    "annotations": {"resource.kubernetes.io/extended-resource-claim": "true"},
    "ownerReferences": [{"kind": "Pod", "uid": "other"}, {"kind": "Pod", "uid": "u-1", "controller": true}]},
  "spec": {"devices": {
    "requests": [
      {"name": "a", "exactly": {"deviceClassName": "gpu", "allocationMode": "All", "adminAccess": true,
                                "tolerations": [{"key": "k", "operator": "Exists", "tolerationSeconds": 5}]}},
      {"name": "b", "firstAvailable": [
        {"name": "big", "deviceClassName": "gpu", "selectors": [{"cel": {"expression": "false"}}]},
        {"name": "small", "deviceClassName": "mig", "count": 2, "capacity": {"requests": {"cores": "250m"}}}]}],
    "constraints": [{"matchAttribute": "a.io/x", "requests": ["b"]}, {"distinctAttribute": "a.io/y"}],
    "config": [{"requests": ["a"], "opaque": {"driver": "a.io", "parameters": {"key": "SECRET"}}}]}},
  "status": {"reservedFor": [{"resource": "pods", "name": "p", "uid": "u-1"},
                             {"apiGroup": "a.io", "resource": "groups", "name": "g", "uid": "g-1"}],
    "devices": [{"driver": "a.io", "pool": "p", "device": "d", "data": {"key": "SECRET"},
                 "conditions": [{"type": "Ready", "status": "True", "message": "SECRET"}]}],
    "allocation": {"nodeSelector": {"nodeSelectorTerms": [{"matchExpressions": [{"key": "k", "operator": "Exists"}]}]},
      "devices": {"config": [{"opaque": {"parameters": "SECRET"}}], "results": [
        {"request": "a", "driver": "a.io", "pool": "p", "device": "d", "adminAccess": true,
         "bindingConditions": ["Ready"], "bindingFailureConditions": ["Failed"]},
        {"request": "b/small", "driver": "a.io", "pool": "p", "device": "e", "shareID": "1",
         "consumedCapacity": {"cores": "250m"}}]}}}})";

ResourceSliceSpec slice_with(const std::string& spec) {
  return decode_text(R"({"spec": {)" + spec + "}}", decode_resource_slice);
}

ResourceClaimSpec claim_with(const std::string& devices, const std::string& more = "") {
  return decode_text(R"({"spec": {"devices": {)" + devices + "}}" + more + "}", decode_resource_claim);
}

std::string one_request(const std::string& exactly) {
  return R"("requests": [{"name": "r", "exactly": {"deviceClassName": "gpu", )" + exactly + "}}]";
}

std::string allocation_with(const std::string& results, const std::string& status = "") {
  return R"(, "status": {"allocation": {"devices": {"results": [)" + results + "]}}" + status + "}";
}

TEST(DeviceClass, IsReadWhole) {
  EXPECT_EQ(decode_text(kWholeClass, decode_device_class),
            (DeviceClassSpec{.key = "gpu",
                             .created_seconds = 60,
                             .selectors = {"true"},
                             .config = {R"({"driver":"a.io","parameters":{"key":"SECRET"}})"},
                             .extended_resource = "a.io/gpu"}));
}

TEST(DeviceClass, SaysWhatItHasThatIsUnknownOrTooLarge) {
  const auto unsupported = [](const std::string& spec) {
    return decode_text(R"({"spec": {)" + spec + "}}", decode_device_class).unsupported;
  };
  EXPECT_EQ(unsupported(R"("selectors": [{"rego": {}}])"), "a selector that is not CEL");
  EXPECT_EQ(unsupported(R"("config": [{"typed": {}}])"), "a config that is not opaque");
  EXPECT_EQ(unsupported(R"("config": [)" + numbered(33, R"({"opaque": {}})") + "]"), "more than 32 entries of config");
}

TEST(ResourceSlice, IsReadWhole) {
  const ResourceSliceSpec slice = decode_text(kWholeSlice, decode_resource_slice);
  const auto lacking = [](const std::string& name) {
    return DeviceSpec{.name = name, .nodes = {.name = "n1"}, .is_supported = false};
  };
  const DeviceSpec device = {
      .name = "d",
      .attributes = {{"a.io/i", std::int64_t{-1}},
                     {"a.io/b", false},
                     {"b.io/s", std::string()},
                     {"a.io/v", DeviceVersion{"1.2.3"}},
                     {"a.io/list", std::monostate()}},
      .capacity = {{"cores", {.text = "1500m", .value = 1500, .default_request = 1000, .valid_values = {500, 1000}}},
                   {"b.io/memory", {.text = "1Ki", .value = 1'024'000, .min = 0, .max = 8000, .step = 2000}}},
      .consumes = {{.name = "gpu-0", .counters = {{"memory", 2000}}}},
      .taints = {{.key = "b", .value = "1", .effect = TaintEffect::NoExecute}},
      .nodes = {.name = "n1"},
      .allows_multiple_allocations = true};
  EXPECT_EQ(slice, (ResourceSliceSpec{.key = "s",
                                      .driver = "a.io",
                                      .pool = "p",
                                      .generation = 3,
                                      .slices_in_pool = 2,
                                      .nodes = {.name = "n1"},
                                      .counter_sets = {{.name = "gpu-0", .counters = {{"memory", 1'024'000}}}},
                                      .devices = {device, lacking("local"), lacking("late"), lacking("cpu")}}));
}

TEST(ResourceSlice, ADeviceHasItsOwnNodesOrElseThoseOfItsSlice) {
  const std::string rack = R"("nodeSelector": {"nodeSelectorTerms": [{"matchExpressions": [
      {"key": "rack", "operator": "Exists"}]}]})";
  const DeviceNodes in_rack = {.selector = NodeSelectorTerm{.labels = {{.key = "rack", .op = Operator::Exists}}}};
  EXPECT_THAT(slice_with(rack + R"(, "devices": [{}])").devices, ElementsAre(DeviceSpec{.nodes = in_rack}));
  EXPECT_THAT(slice_with(R"("allNodes": true, "devices": [{}])").devices, ElementsAre(DeviceSpec()));
  const ResourceSliceSpec slice = slice_with(
      R"("perDeviceNodeSelection": true, "devices": [{"nodeName": "n2"}, {"allNodes": true}, {)" + rack + "}, {}]");
  EXPECT_EQ(slice.nodes, DeviceNodes());
  EXPECT_THAT(slice.devices, ElementsAre(DeviceSpec{.nodes = {.name = "n2"}}, DeviceSpec(),
                                         DeviceSpec{.nodes = in_rack}, Field(&DeviceSpec::is_supported, false)));
}

TEST(ResourceSlice, OneThatSelectsNodesInAnUnknownWayOffersNothingAndStaysInItsPool) {
  for (const std::string nodes : {R"("zoneName": "a")", R"("nodeSelector": {"nodeSelectorTerms": [{}, {}]})"}) {
    const ResourceSliceSpec slice = slice_with(nodes + R"(, "pool": {"name": "p"}, "devices": [{}])");
    EXPECT_EQ(slice.pool, "p");
    EXPECT_EQ(slice.nodes.selector, NodeSelectorTerm{.labels = matching_nothing()});
    EXPECT_THAT(slice.devices, ElementsAre(Field(&DeviceSpec::is_supported, false)));
  }
}

TEST(ResourceSlice, OffersNoDeviceThatIsPastALimit) {
  const auto devices = [](const std::string& list) {
    return slice_with(R"("allNodes": true, "devices": [)" + list + "]").devices;
  };
  EXPECT_THAT(devices(numbered(limits::kDevicesInSlice, "{}")), Each(Field(&DeviceSpec::is_supported, true)));
  EXPECT_THAT(devices(numbered(limits::kDevicesInSlice + 1, "{}")),
              testing::AllOf(SizeIs(limits::kDevicesInSlice), Each(Field(&DeviceSpec::is_supported, false))));
  EXPECT_THAT(devices(R"({"attributes": {)" + numbered(limits::kDeviceValues, R"("a#": {"int": 1})") + "}}"),
              ElementsAre(DeviceSpec{.is_supported = false}));
  EXPECT_FALSE(devices(R"({"consumesCounters": [{"counters": {"c": {"value": "9Pi"}}}]})").at(0).is_supported);
}

void expect_whole_claim(const ResourceClaimSpec& claim) {
  EXPECT_EQ(std::tie(claim.key, claim.uid, claim.resource_version, claim.owner_uid),
            std::tuple("team/c", "c-1", "7", "u-1"));
  EXPECT_TRUE(claim.deleting && claim.serves_extended_resources);
  EXPECT_THAT(claim.finalizers, ElementsAre("a.io/keep"));
  const DeviceAlternative all = {.name = "a",
                                 .device_class = "gpu",
                                 .takes_all = true,
                                 .admin_access = true,
                                 .tolerations = {{.key = "k"}},
                                 .tolerations_json = R"([{"key":"k","operator":"Exists","tolerationSeconds":5}])"};
  const DeviceAlternative big = {.name = "b/big", .device_class = "gpu", .selectors = {"false"}};
  const DeviceAlternative small = {.name = "b/small", .device_class = "mig", .count = 2, .capacity = {{"cores", 250}}};
  EXPECT_EQ(*claim.requests, (DeviceRequests{.requests = {{all}, {big, small}},
                                             .constraints = {{.requests = {"b"}, .attribute = "a.io/x"},
                                                             {.attribute = "a.io/y", .distinct = true}}}));
  EXPECT_EQ(*claim.allocation,
            (DeviceAllocation{
                .devices = {{.request = "a", .device_class = "gpu", .device = {"a.io", "p", "d"}, .admin_access = true},
                            {.request = "b/small",
                             .device_class = "mig",
                             .device = {"a.io", "p", "e"},
                             .is_share = true,
                             .consumed = {{"cores", 250}}}},
                .nodes = std::vector{NodeSelectorTerm{.labels = {{.key = "k", .op = Operator::Exists}}}}}));
  EXPECT_THAT(claim.consumers,
              ElementsAre(ClaimConsumer{.name = "p", .uid = "u-1"},
                          ClaimConsumer{.api_group = "a.io", .resource = "groups", .name = "g", .uid = "g-1"}));
}

TEST(ResourceClaim, IsReadWhole) {
  const ResourceClaimSpec claim = decode_text(kWholeClaim, decode_resource_claim);
  expect_whole_claim(claim);
  EXPECT_THAT(*claim.config, ElementsAre(ClaimConfig{.requests = {"a"},
                                                     .opaque = R"({"driver":"a.io","parameters":{"key":"SECRET"}})"}));
  EXPECT_EQ(claim_with("").allocation, nullptr);
  EXPECT_EQ(claim_with("", R"(, "metadata": {"ownerReferences": [{"kind": "Job", "uid": "j", "controller": true}]})")
                .owner_uid,
            "");
}

TEST(ResourceClaim, SaysWhatItHasThatIsUnknown) {
  const auto unsupported = [](const std::string& devices) { return claim_with(devices).requests->unsupported; };
  EXPECT_EQ(unsupported(one_request(R"("allocationMode": "Some\n")")), R"(the allocationMode "Some\n")");
  EXPECT_EQ(unsupported(one_request(R"("selectors": [{}])")), "a selector that is not CEL");
  EXPECT_THAT(unsupported(one_request(R"("capacity": {"requests": {"m": "9Pi"}})")), HasSubstr("8Pi"));
  EXPECT_THAT(unsupported(R"("requests": [{"name": "r", "anyOf": []}])"), HasSubstr("neither exactly nor"));
  EXPECT_THAT(unsupported(R"("requests": [{"exactly": {}}])"), HasSubstr("names no DeviceClass"));
  EXPECT_THAT(unsupported(R"("constraints": [{"adjacent": "a"}])"), HasSubstr("neither matchAttribute nor"));
}

TEST(ResourceClaim, IsUnsupportedJustPastEachLimitAndNotAtIt) {
  using N = std::size_t;
  const auto listing = [](const std::string& before, const std::string& item, const std::string& after) {
    return [=](N n) { return before + numbered(n, item) + after; };
  };
  const auto selector = [](const std::string& list) { return one_request(R"("selectors": [)" + list + "]"); };
  const std::vector<std::pair<N, std::function<std::string(N)>>> stated = {
      {limits::kDeviceRequests, listing(R"("requests": [)", R"({"exactly": {"deviceClassName": "c"}})", "]")},
      {limits::kDeviceAlternatives,
       listing(R"("requests": [{"firstAvailable": [)", R"({"deviceClassName": "c"})", "]}]")},
      {limits::kDeviceConstraints, listing(R"("constraints": [)", R"({"matchAttribute": "a/b"})", "]")},
      {limits::kDeviceConfigs, listing(R"("config": [)", R"({"opaque": {}})", "]")},
      {limits::kDeviceSelectors, [&](N n) { return selector(numbered(n, R"({"cel": {"expression": "true"}})")); }},
      {limits::kDeviceSelectorBytes,
       [&](N n) { return selector(R"({"cel": {"expression": ")" + std::string(n, '1') + R"("}})"); }},
      {limits::kDeviceConfigBytes,
       [](N n) { return R"("config": [{"opaque": {"":")" + std::string(n - 7, 'x') + R"("}}])"; }},
      {limits::kDeviceValues,
       [](N n) {
         return R"("constraints": [{"matchAttribute": "a", "requests": [)" + numbered(n - 4, R"("r")") + "]}]";
       }},
      {limits::kNameBytes,
       [](N n) { return R"("constraints": [{"matchAttribute": ")" + std::string(n, 'x') + R"("}])"; }}};
  for (const auto& [most, devices] : stated) {
    EXPECT_EQ(claim_with(devices(most)).requests->unsupported, "") << most;
    EXPECT_THAT(claim_with(devices(most + 1)).requests->unsupported, HasSubstr(fmt::format("more than {} ", most)));
  }
}

TEST(ResourceClaim, OnePastALimitKeepsItsWholeAllocationAndNoRequest) {
  const ResourceClaimSpec claim =
      claim_with(R"("requests": [)" + numbered(40, R"({"name": "r#", "exactly": {"deviceClassName": "gpu"}})") + "]",
                 allocation_with(numbered(40, R"({"request": "r#"})")));
  EXPECT_EQ(*claim.requests, DeviceRequests{.unsupported = "more than 32 requests"});
  EXPECT_THAT(claim.allocation->devices,
              testing::AllOf(SizeIs(40), Each(Field(&AllocatedDevice::device_class, "gpu"))));
}

TEST(ResourceClaim, OursDoesNotTakeItsFinalizersPastTheLimitAndNoPatchIsMadeFromAPartOfThem) {
  const auto with_finalizers = [](std::size_t count, const std::string& more) {
    return claim_with("", R"(, "metadata": {"finalizers": [)" + numbered(count, R"("f#")") + more + "]}");
  };
  const ResourceClaimSpec full = with_finalizers(limits::kClaimFinalizers, "," + json_string(kClaimFinalizer));
  EXPECT_EQ(full.requests->unsupported, "");
  EXPECT_THAT(full.finalizers, SizeIs(limits::kClaimFinalizers + 1));
  const ResourceClaimSpec over = with_finalizers(limits::kClaimFinalizers + 1, "");
  EXPECT_EQ(over.requests->unsupported, "more than 64 finalizers");
  EXPECT_THAT(over.finalizers, ElementsAre(kClaimFinalizer));
}

TEST(ResourceClaim, BindingConditionsAreMetOnlyByTheDevicesOwnStatus) {
  const auto is_unmet = [](const std::string& device, const std::string& conditions) {
    return claim_with("",
                      allocation_with(
                          R"({"device": "d", "bindingConditions": ["A"], "bindingFailureConditions": ["F"]})",
                          fmt::format(R"(, "devices": [{{"device": "{}", "conditions": [{}]}}])", device, conditions)))
        .allocation->has_unmet_conditions;
  };
  const std::string met = R"({"type": "A", "status": "True"})";
  EXPECT_FALSE(is_unmet("d", met));
  EXPECT_TRUE(is_unmet("other", met));
  EXPECT_TRUE(is_unmet("d", R"({"type": "A", "status": "False"})"));
  EXPECT_TRUE(is_unmet("d", met + R"(, {"type": "F", "status": "True"})"));
}

TEST(DeviceKinds, AnObjectGoesUnderTheKeyByWhichItCame) {
  for (const auto& [name, text] :
       {std::pair("DeviceClass", kWholeClass), {"ResourceSlice", kWholeSlice}, {"ResourceClaim", kWholeClaim}}) {
    const Kind& kind = *kind_of(name, "resource.k8s.io/v1");
    const Fact seen = decode_text(text, [&](const auto& object) { return kind.decode_seen(object, {}); });
    const DeviceObject& object = std::get<DeviceObjectSeen>(seen).object;
    const auto gone = std::get<DeviceObjectGone>(decode_text(text, kind.decode_deleted));
    EXPECT_EQ(std::pair(gone.source, gone.key), std::pair(source_of(object), key_of(object)));
    EXPECT_TRUE(kind.optional);
  }
}

TEST(DeviceKinds, ASnapshotKeepsAllButTheParameters) {
  const auto kept = [](const std::string& kind, const std::string& text) {
    const std::string result =
        decode_text(text, [&](const auto& object) { return pruned(*kind_of(kind, ""), object); });
    EXPECT_THAT(result, Not(HasSubstr("SECRET")));
    return result;
  };
  expect_whole_claim(decode_text(kept("ResourceClaim", kWholeClaim), decode_resource_claim));
  for (const char* slice :
       {kWholeSlice, R"({"spec": {"perDeviceNodeSelection": true, "devices": [{"nodeName": "n"}]}})"}) {
    EXPECT_EQ(decode_text(kept("ResourceSlice", slice), decode_resource_slice),
              decode_text(slice, decode_resource_slice));
  }
  DeviceClassSpec device_class = decode_text(kWholeClass, decode_device_class);
  device_class.config = {R"({"driver":"a.io"})"};
  EXPECT_EQ(decode_text(kept("DeviceClass", kWholeClass), decode_device_class), device_class);
}

TEST(PodDevices, ClaimsAreReadWhoeverSchedulesThePod) {
  TestPod pod = {.spec = R"("resourceClaims": [{"name": "own", "resourceClaimName": "c"},
                     {"name": "made", "resourceClaimTemplateName": "t"}, {"name": "due", "resourceClaimTemplateName": "t"},
                     {"name": "none", "resourceClaimTemplateName": "t"}])",
                 .status = R"("resourceClaimStatuses": [{"name": "none"}, {"name": "made", "resourceClaimName": "p-x"}],
                     "extendedResourceClaimStatus": {"resourceClaimName": "p-e"})"};
  const PodDevices expected = {.claims = {{.entry = "own", .name = "c"},
                                          {.entry = "made", .name = "p-x", .from_template = true},
                                          {.entry = "due", .from_template = true}},
                               .extended_claim = "p-e"};
  EXPECT_EQ(*decoded(pod).devices, expected);
  EXPECT_EQ(*decoded(pod).unsupported, "");
  pod.spec += R"(, "nodeName": "n1")";
  pod.scheduler = "other";
  EXPECT_EQ(*decoded(pod).devices, expected);
}

TEST(PodDevices, ExtendedRequestsAreReadForOurPodsBoundOrNot) {
  TestPod pod = {.spec = R"(
      "initContainers": [{"name": "init", "resources": {"requests": {"a.io/gpu": "3"}}},
                         {"name": "side", "restartPolicy": "Always", "resources": {"requests": {"a.io/gpu": "1"}}}],
      "containers": [{"name": "main", "resources": {"requests": {"cpu": "1", "hugepages-2Mi": "1", "a.io/none": "0",
          "kubernetes.io/batch": "1", "deviceclass.resource.kubernetes.io/mig": "2"}}}])"};
  const std::vector<ExtendedRequest> expected = {
      {.container = "init", .resource = "a.io/gpu", .count = 3, .is_init = true},
      {.container = "side", .resource = "a.io/gpu", .count = 1},
      {.container = "main", .resource = "deviceclass.resource.kubernetes.io/mig", .count = 2}};
  EXPECT_EQ(decoded(pod).devices->extended, expected);
  pod.spec += R"(, "nodeName": "n1")";
  EXPECT_EQ(decoded(pod).devices->extended, expected);
  pod.scheduler = "other";
  EXPECT_THAT(decoded(pod).devices->extended, IsEmpty());
}

}  // namespace
}  // namespace alicorn::codec
