#pragma once

#include "model/pod.h"
#include "workload/decode.h"
#include "workload/json.h"
#include "workload/limit_check.h"

namespace alicorn::workload {

// `pod` has its identity and labels filled in. What is past a limit is cut short, or left out.
Membership membership_of(const PodSpec& pod, Json pod_metadata, Json spec, const PodOptions& options,
                         LimitCheck& check);

}  // namespace alicorn::workload
