#pragma once

#include "model/pod.h"
#include "workload/decode.h"
#include "workload/json.h"

namespace alicorn::workload {

// `pod` has its identity, labels, creation time and node filled in.
Membership membership_of(const PodSpec& pod, Json annotations, Json spec, const PodOptions& options);

}  // namespace alicorn::workload
