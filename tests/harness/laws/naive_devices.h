#pragma once

#include <vector>

#include "harness/test_devices.h"

namespace alicorn::test {

// Whether the node could serve the claims together, beside those that are allocated. It tries every way.
bool naively_serves(const TestDevices& devices, const std::vector<DeviceRequests>& claims, const NodeSpec& node);

// Whether the results, with all that other claims have, stay within each device and each shared counter.
bool naively_has_room_for(const TestDevices& devices, const std::vector<AllocatedDevice>& results,
                          const std::string& own_claim, bool counts_capacity);

}  // namespace alicorn::test
