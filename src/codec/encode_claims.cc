#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "base/check.h"
#include "codec/api_write.h"
#include "codec/encode.h"
#include "codec/encode_allocation.h"
#include "codec/keys.h"

namespace alicorn::codec {
namespace {

namespace json = boost::json;

json::object this_version_of_claim(const ResourceClaimSpec& claim) {
  json::object metadata;
  metadata["resourceVersion"] = claim.resource_version;
  return metadata;
}

// In a merge patch, null removes the field.
json::value consumers_to_json(const std::vector<ClaimConsumer>& consumers) {
  if (consumers.empty()) return nullptr;
  json::array list;
  for (const ClaimConsumer& consumer : consumers) {
    json::object entry = {{"resource", consumer.resource}, {"name", consumer.name}, {"uid", consumer.uid}};
    if (!consumer.api_group.empty()) entry["apiGroup"] = consumer.api_group;
    list.emplace_back(std::move(entry));
  }
  return list;
}

// A merge patch would drop each field of a driver's parameters that is null.
ApiWrite json_patch_to_allocate(const SetClaimStatus& update, std::string_view allocation) {
  const auto set = [](std::string_view path, std::string_view value) {
    return fmt::format(R"({{"op":"add","path":"{}","value":{}}})", path, value);
  };
  return {.method = "PATCH",
          .path = claim_path(*update.claim) + "/status",
          .content_type = "application/json-patch+json",
          .body = fmt::format(
              "[{},{},{}]",
              set("/metadata/resourceVersion", json::serialize(json::string_view(update.claim->resource_version))),
              set("/status/reservedFor", json::serialize(consumers_to_json(update.consumers))),
              set("/status/allocation", allocation))};
}

json::array extended_requests_to_json(const DeviceRequests& requests) {
  json::array list;
  for (const std::vector<DeviceAlternative>& alternatives : requests.requests) {
    check(alternatives.size() == 1, "a request for an extended resource has one class");
    const DeviceAlternative& only = alternatives.front();
    const json::object exactly = {
        {"deviceClassName", only.device_class}, {"allocationMode", "ExactCount"}, {"count", only.count}};
    list.emplace_back(json::object{{"name", only.name}, {"exactly", exactly}});
  }
  return list;
}

}  // namespace

ApiWrite encode(const ProtectClaim& protection) {
  const ResourceClaimSpec& claim = *protection.claim;
  const std::vector<std::string> finalizers = finalizers_after(protection);
  json::object body;
  body["metadata"] = this_version_of_claim(claim);
  body["metadata"].as_object()["finalizers"] = json::array(finalizers.begin(), finalizers.end());
  return merge_patch(claim_path(claim), body);
}

ApiWrite encode(const SetClaimStatus& update) {
  std::string rest;
  if (update.deallocates) {
    rest = R"(,"allocation":null,"devices":null)";
  } else if (update.allocation) {
    const std::string allocation = encode_allocation(update);
    if (allocation.contains(":null")) return json_patch_to_allocate(update, allocation);
    rest = R"(,"allocation":)" + allocation;
  }
  return merge_patch_of_text(claim_path(*update.claim) + "/status",
                             fmt::format(R"({{"metadata":{},"status":{{"reservedFor":{}{}}}}})",
                                         json::serialize(this_version_of_claim(*update.claim)),
                                         json::serialize(consumers_to_json(update.consumers)), rest));
}

ApiWrite encode(const CreateExtendedClaim& create) {
  const PodSpec& pod = *create.pod;
  json::object metadata = {{"namespace", pod.namespace_name}, {"name", create.name}};
  metadata["annotations"].emplace_object()[kExtendedClaimKey] = "true";
  metadata["finalizers"].emplace_array().emplace_back(kClaimFinalizer);
  metadata["ownerReferences"].emplace_array().emplace_back(json::object{{"apiVersion", "v1"},
                                                                        {"kind", "Pod"},
                                                                        {"name", pod.name},
                                                                        {"uid", pod.uid},
                                                                        {"controller", true},
                                                                        {"blockOwnerDeletion", true}});
  json::object body = {{"apiVersion", "resource.k8s.io/v1"}, {"kind", "ResourceClaim"}, {"metadata", metadata}};
  body["spec"].emplace_object()["devices"].emplace_object()["requests"] = extended_requests_to_json(create.requests);
  return post(claims_path(pod.namespace_name), body);
}

ApiWrite encode(const DeleteExtendedClaim& deletion) {
  return delete_with(claim_path(*deletion.claim), options_to_delete(deletion.claim->uid));
}

ApiWrite encode(const NameExtendedClaim& naming) {
  json::object body;
  body["metadata"] = this_version_of(*naming.pod);
  json::value& status = body["status"].emplace_object()["extendedResourceClaimStatus"];
  if (!naming.claim.empty()) {
    json::array mappings;
    for (const RequestMapping& mapping : naming.mappings) {
      mappings.emplace_back(json::object{
          {"containerName", mapping.container}, {"resourceName", mapping.resource}, {"requestName", mapping.request}});
    }
    status = json::object{{"resourceClaimName", naming.claim}, {"requestMappings", std::move(mappings)}};
  }
  return merge_patch(pod_path(*naming.pod) + "/status", body);
}

}  // namespace alicorn::codec
