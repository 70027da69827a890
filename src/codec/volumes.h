#pragma once

#include <optional>
#include <string_view>

#include "codec/json.h"
#include "model/pod.h"
#include "model/volume_needs.h"

namespace alicorn::codec {

// `pod` has its metadata.
VolumeNeeds volume_needs_of(Json pod_spec, const PodSpec& pod);

// Kubernetes hands some older kinds of volume to CSI drivers, and they count against those drivers' limits. `source`
// is a pod's volume, or a persistent volume's spec.
std::optional<CsiVolume> migrated_volume(Json source);
// The provisioner itself, if it is not one of those kinds.
std::string_view migrated_driver(std::string_view provisioner);

}  // namespace alicorn::codec
