#pragma once

#include "model/kin.h"
#include "workload/gang_reader.h"

namespace alicorn::workload {

// What a decoder remembers of earlier pods, so that later ones can share their memory. For one thread only.
struct SpecSharing {
  Kin parts;
  GangReader gangs;
};

}  // namespace alicorn::workload
