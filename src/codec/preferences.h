#pragma once

#include "json/json.h"
#include "model/pod.h"
#include "model/preferences.h"

namespace alicorn::codec {

// `pod` must have its metadata. For another scheduler's pod, only the terms about other pods are read.
PreferencesSpec preferences_of(Json pod_spec, const PodSpec& pod);

}  // namespace alicorn::codec
