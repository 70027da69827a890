#pragma once

#include <optional>
#include <string_view>

#include "json/json.h"
#include "model/pod.h"
#include "model/volume_needs.h"

namespace alicorn::codec {

// `pod` must have its metadata.
VolumeNeeds volume_needs_of(Json pod_spec, const PodSpec& pod);

// Kubernetes hands some older kinds of volume to CSI drivers, and they count against those drivers' limits. `source`
// is a pod's volume, or a persistent volume's spec.
std::optional<CsiVolume> migrated_volume(Json source);
// Returns the CSI driver for an in-tree provisioner. Any other provisioner is returned unchanged.
std::string_view migrated_driver(std::string_view provisioner);

}  // namespace alicorn::codec
