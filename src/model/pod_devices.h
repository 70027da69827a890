#pragma once

#include <string>
#include <vector>

#include "base/resource_map.h"

namespace alicorn {

// One entry of a pod's resourceClaims. An entry whose status says that it needs no claim is left out.
struct PodClaim {
  std::string entry;
  std::string name;  // Of the ResourceClaim. Empty until the controller has made that of a template.
  bool from_template = false;

  bool operator==(const PodClaim&) const = default;
};

// One container's request for an extended resource, which a DeviceClass may serve.
struct ExtendedRequest {
  std::string container;
  std::string resource;
  Amount count = 0;
  bool is_init = false;  // An init container that is no sidecar, and so ends before the others start.

  bool operator==(const ExtendedRequest&) const = default;
};

struct PodDevices {
  std::vector<PodClaim> claims;
  std::vector<ExtendedRequest> extended;
  std::string extended_claim;  // The name in status.extendedResourceClaimStatus.

  bool operator==(const PodDevices&) const = default;
};

// Which request of a pod's extended resource claim serves a container.
struct RequestMapping {
  std::string container;
  std::string resource;
  std::string request;
};

}  // namespace alicorn
