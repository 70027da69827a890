#pragma once

#include "base/sorted_map.h"
#include "model/peer_rules.h"

namespace alicorn::constraints {

bool matches(const LabelSelector& selector, const StringMap& labels);

}  // namespace alicorn::constraints
