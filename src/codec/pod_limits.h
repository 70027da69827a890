#pragma once

#include "codec/limit_check.h"
#include "model/pod.h"

namespace alicorn::codec {

// Drops from the pod's labels, requests and constraints whatever is past a limit, so that no pod is costly to keep or
// to check. A bound pod keeps all its requests: only the engine knows which of them nodes have.
void apply_limits(PodSpec& pod, LimitCheck& check);

// Applies the limits to the selector of an object other than a pod. A selector that is past them matches nothing.
LabelSelector within_limits(LabelSelector selector);

}  // namespace alicorn::codec
