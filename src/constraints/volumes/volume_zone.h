#pragma once

#include "constraints/rule.h"
#include "constraints/volumes/storage.h"

namespace alicorn::constraints {

// The zone and region labels of bound volumes, which came before volumes had node affinity.
NodeCheck prepare_volume_zone(const VolumeNeeds& needs, const Storage& storage, const NodeFilters& nodes);

}  // namespace alicorn::constraints
