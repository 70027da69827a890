#pragma once

#include "codec/decode.h"
#include "codec/limit_check.h"
#include "json/json.h"
#include "model/pod.h"

namespace alicorn::codec {

// `pod` must have its identity and labels filled in. A value that is past a limit is truncated or left out.
Membership membership_of(const PodSpec& pod, Json pod_metadata, Json spec, const PodOptions& options,
                         LimitCheck& check);

}  // namespace alicorn::codec
