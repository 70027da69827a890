#pragma once

#include <string>

#include "model/effects.h"

namespace alicorn::codec {

// Returns the JSON of status.allocation, for an effect that has one.
std::string encode_allocation(const SetClaimStatus& update);

}  // namespace alicorn::codec
