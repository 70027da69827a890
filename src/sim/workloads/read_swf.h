#pragma once

#include <cstdint>
#include <string_view>

#include "sim/workloads/workload.h"

namespace alicorn::sim {

struct SwfLog {
  Workload workload;
  std::int64_t left_out = 0;  // Jobs with no run time or no size.
};

// Reads the Standard Workload Format, as docs/simulate.md describes.
Read<SwfLog> read_swf(std::string_view text);

}  // namespace alicorn::sim
