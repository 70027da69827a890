#pragma once

#include "model/pod.h"
#include "workload/decode.h"
#include "workload/json.h"

namespace alicorn::workload {

// `pod` has its identity and labels filled in.
Membership membership_of(const PodSpec& pod, Json pod_metadata, Json spec, const PodOptions& options);

}  // namespace alicorn::workload
