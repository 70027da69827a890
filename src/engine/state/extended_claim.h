#pragma once

#include <string>
#include <vector>

#include "constraints/devices/device_classes.h"
#include "model/pod_devices.h"
#include "model/resource_claim.h"

namespace alicorn::engine {

// The requests through which a class serves a pod's plain requests for an extended resource.
struct ExtendedClaim {
  DeviceRequests requests;
  std::vector<RequestMapping> mappings;
};

// For one resource. It is empty if no class serves that.
ExtendedClaim extended_claim_for(const PodDevices& pod, const std::string& resource,
                                 const constraints::DeviceClasses& classes);

// For all the resources that the allocation serves.
ExtendedClaim extended_claim_for(const PodDevices& pod, const DeviceAllocation& allocation,
                                 const constraints::DeviceClasses& classes);

}  // namespace alicorn::engine
