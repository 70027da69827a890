#pragma once

#include "codec/device_fields.h"
#include "json/json.h"
#include "model/resource_claim.h"

namespace alicorn::codec {

// Reads a claim's spec.devices, less its config. What is unknown or past a limit is reported to `reader` alone.
DeviceRequests device_requests_of(Json devices, DeviceFieldReader& reader);

}  // namespace alicorn::codec
