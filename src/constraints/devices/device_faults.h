#pragma once

#include <optional>
#include <string>

#include "constraints/devices/devices.h"

// Why a pod's claims keep it off every node, whatever is free there.
namespace alicorn::constraints {

// A class that is missing, a feature that we lack, or a selector that cannot run. The device rule may assume that there
// is none.
std::optional<ClaimFault> find_device_fault(const DeviceNeeds& needs, const Devices& devices);

// For a pod that has found no node: a request whose selector gives an error, and selects no device in the cluster.
std::optional<ClaimFault> find_failing_selector(const DeviceNeeds& needs, const Devices& devices);
// The same among the devices of one node, where any error keeps a request for all of them from being served.
std::optional<ClaimFault> find_failing_selector(const DeviceNeeds& needs, const Devices& devices, NodeId node);

}  // namespace alicorn::constraints
