#pragma once

#include "model/effects.h"

namespace alicorn {

PostEvent event_of(const Milestone& milestone);

}  // namespace alicorn
