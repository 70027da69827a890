#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "codec/decode.h"
#include "codec/device_fields.h"
#include "codec/device_requests.h"
#include "codec/json_size.h"
#include "codec/keys.h"
#include "codec/node_filter.h"
#include "json/json.h"

namespace alicorn::codec {
namespace {

Json conditions_of_device(Json result, Json status) {
  for (const Json entry : status["devices"].items()) {
    const auto same = [&](std::string_view key) { return entry[key].text() == result[key].text(); };
    if (same("driver") && same("pool") && same("device") && same("shareID")) return entry["conditions"];
  }
  return {};
}

bool is_ready_to_bind(Json result, Json status) {
  const auto is_true = [&](Json type) {
    for (const Json condition : conditions_of_device(result, status).items()) {
      if (condition["type"].text() == type.text()) return condition["status"].text() == "True";
    }
    return false;
  };
  return std::ranges::all_of(result["bindingConditions"].item_vector(), is_true) &&
         std::ranges::none_of(result["bindingFailureConditions"].item_vector(), is_true);
}

DeviceAllocation device_allocation_of(Json status, const DeviceRequests& requests) {
  DeviceAllocation allocation{.nodes = terms_of(status["allocation"]["nodeSelector"])};
  for (const Json result : status["allocation"]["devices"]["results"].items()) {
    const DeviceAlternative* request = requests.find(result["request"].text());
    allocation.devices.push_back({.request = result["request"].string(),
                                  .device_class = request != nullptr ? request->device_class : "",
                                  .device = {.driver = result["driver"].string(),
                                             .pool = result["pool"].string(),
                                             .name = result["device"].string()},
                                  .admin_access = result["adminAccess"].is_true(),
                                  .is_share = result["shareID"].is_text(),
                                  .consumed = thousandths_by_name(result["consumedCapacity"])});
    allocation.has_unmet_conditions |= !is_ready_to_bind(result, status);
  }
  return allocation;
}

std::vector<ClaimConsumer> consumers_of(Json status) {
  std::vector<ClaimConsumer> consumers;
  for (const Json entry : status["reservedFor"].items()) {
    consumers.push_back({.api_group = entry["apiGroup"].string(),
                         .resource = entry["resource"].string(),
                         .name = entry["name"].string(),
                         .uid = entry["uid"].string()});
  }
  return consumers;
}

// A patch repeats the whole list, so one made from a part would remove the rest. Too long a list therefore reads as if
// it needed no patch.
std::vector<std::string> finalizers_of(Json metadata, DeviceFieldReader& reader) {
  std::vector<std::string> finalizers = metadata["finalizers"].strings();
  const std::size_t others =
      finalizers.size() - std::min<std::size_t>(std::ranges::count(finalizers, kClaimFinalizer), 1);
  if (others <= limits::kClaimFinalizers && has_at_most(metadata["finalizers"], limits::kDeviceValues))
    return finalizers;
  reader.count(others, limits::kClaimFinalizers, "finalizers");
  reader.refuse("too long a finalizer");
  return {kClaimFinalizer};
}

std::string controlling_pod_of(Json metadata) {
  for (const Json owner : metadata["ownerReferences"].items()) {
    if (owner["controller"].is_true() && owner["kind"].text() == "Pod") return owner["uid"].string();
  }
  return "";
}

}  // namespace

// The allocation and the consumers have no limit of ours, since a device that is overlooked would be given out twice.
ResourceClaimSpec decode_resource_claim(const simdjson::dom::element& claim) {
  const Json metadata = Json(claim)["metadata"];
  const Json devices = Json(claim)["spec"]["devices"];
  const Json status = Json(claim)["status"];
  DeviceFieldReader reader;
  DeviceRequests requests = device_requests_of(devices, reader);
  std::vector<ClaimConfig> config = reader.config_in(devices["config"]);

  ResourceClaimSpec decoded{.key = decode_deleted_device_object(Source::ResourceClaims, claim).key,
                            .uid = metadata["uid"].string(),
                            .resource_version = metadata["resourceVersion"].string(),
                            .owner_uid = controlling_pod_of(metadata),
                            .deleting = metadata["deletionTimestamp"].is_text(),
                            .serves_extended_resources = metadata["annotations"][kExtendedClaimKey].text() == "true",
                            .finalizers = finalizers_of(metadata, reader),
                            .consumers = consumers_of(status)};
  if (status["allocation"]) {
    decoded.allocation = std::make_shared<const DeviceAllocation>(device_allocation_of(status, requests));
  }
  if (reader.unsupported().empty()) {
    decoded.requests = std::move(requests);
    decoded.config = std::move(config);
  } else {
    decoded.requests = DeviceRequests{.unsupported = reader.unsupported()};
  }
  return decoded;
}

DeviceObjectGone decode_deleted_device_object(Source source, const simdjson::dom::element& object) {
  const Json metadata = Json(object)["metadata"];
  const std::string prefix = source == Source::ResourceClaims ? metadata["namespace"].string() + "/" : "";
  return {.source = source, .key = prefix + metadata["name"].string()};
}

}  // namespace alicorn::codec
