#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "model/gang.h"

namespace alicorn::codec {

struct GangPolicy {
  Duration timeout = GangSpec().timeout;
  GangStyle style = GangSpec().style;
  std::vector<std::string> warnings;  // Warnings about the first few items that were ignored.
};

// Reads the annotation schedulingPolicyParameters.
GangPolicy parse_gang_policy(std::string_view text);

}  // namespace alicorn::codec
