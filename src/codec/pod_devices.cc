#include "codec/pod_devices.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "codec/resources.h"
#include "codec/text.h"
#include "model/devices.h"

namespace alicorn::codec {
namespace {

constexpr std::string_view kNameInDevices = "The name of a resource claim, a container or an extended resource";

// Returns nullopt if the controller has found that the entry needs no claim.
std::optional<std::string_view> claim_made_for(std::string_view entry, Json pod_status) {
  for (const Json status : pod_status["resourceClaimStatuses"].items()) {
    if (status["name"].text() != entry) continue;
    const Json name = status["resourceClaimName"];
    return name ? std::optional(name.text()) : std::nullopt;
  }
  return "";
}

std::vector<PodClaim> pod_claims_of(Json pod_spec, Json pod_status, LimitCheck& check) {
  std::vector<PodClaim> claims;
  std::size_t entries = 0;
  for (const Json entry : pod_spec["resourceClaims"].items()) {
    if (!check.count(++entries, limits::kResourceClaims, "resource claims")) break;
    const std::string_view entry_name = check.cut(entry["name"].text(), limits::kNameBytes, kNameInDevices);
    const bool from_template = entry["resourceClaimTemplateName"].is_text();
    const auto name = from_template ? claim_made_for(entry_name, pod_status) : entry["resourceClaimName"].text();
    if (!name) continue;
    if (name->empty() && !from_template) {
      check.refuse(fmt::format(
          "The entry {} of the pod's resourceClaims has neither resourceClaimName nor resourceClaimTemplateName. Set "
          "one of them.",
          excerpt(entry_name)));
      continue;
    }
    claims.push_back({.entry = std::string(entry_name),
                      .name = std::string(check.cut(*name, limits::kNameBytes, kNameInDevices)),
                      .from_template = from_template});
  }
  return claims;
}

void add_extended_requests(Json container, bool is_init, std::vector<ExtendedRequest>& requests, LimitCheck& check) {
  for (const auto [resource, quantity] : container["resources"]["requests"].fields()) {
    const Amount count = is_extended_resource(resource) ? amount_of(resource, quantity).value_or(0) : 0;
    if (count <= 0) continue;
    if (!check.count(requests.size() + 1, limits::kExtendedRequests, "requests for extended resources")) return;
    const std::string_view name = container["name"].text();
    if (!check.length(std::max(name.size(), resource.size()), limits::kNameBytes, kNameInDevices)) continue;
    requests.push_back(
        {.container = std::string(name), .resource = std::string(resource), .count = count, .is_init = is_init});
  }
}

}  // namespace

PodDevices pod_devices_of(Json pod_spec, Json pod_status, const PodSpec& pod, LimitCheck& check) {
  const std::string_view made = pod_status["extendedResourceClaimStatus"]["resourceClaimName"].text();
  PodDevices devices{.claims = pod_claims_of(pod_spec, pod_status, check),
                     .extended_claim = std::string(check.cut(made, limits::kNameBytes, kNameInDevices))};
  if (!pod.ours) return devices;
  for (const Json container : pod_spec["initContainers"].items()) {
    add_extended_requests(container, container["restartPolicy"].text() != "Always", devices.extended, check);
  }
  for (const Json container : pod_spec["containers"].items()) {
    add_extended_requests(container, false, devices.extended, check);
  }
  return devices;
}

}  // namespace alicorn::codec
