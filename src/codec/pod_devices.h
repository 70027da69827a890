#pragma once

#include "codec/limit_check.h"
#include "json/json.h"
#include "model/pod.h"

namespace alicorn::codec {

// Applies the limits as it reads. Requests for extended resources are read only if `pod` is ours.
PodDevices pod_devices_of(Json pod_spec, Json pod_status, const PodSpec& pod, LimitCheck& check);

}  // namespace alicorn::codec
