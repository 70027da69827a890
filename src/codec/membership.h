#pragma once

#include "codec/decode.h"
#include "codec/json.h"
#include "codec/limit_check.h"
#include "model/pod.h"

namespace alicorn::codec {

// `pod` has its identity and labels filled in. What is past a limit is cut short, or left out.
Membership membership_of(const PodSpec& pod, Json pod_metadata, Json spec, const PodOptions& options,
                         LimitCheck& check);

}  // namespace alicorn::codec
