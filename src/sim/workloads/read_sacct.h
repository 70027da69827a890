#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/workloads/workload.h"

namespace alicorn::sim {

struct SacctLog {
  Jobs jobs;  // The first comes at time 0.
  std::vector<std::string> unread_columns;
  std::int64_t left_out = 0;    // Jobs that never ran.
  std::int64_t components = 0;  // Of heterogeneous jobs. Each has become a job of its own.
};

// Reads the output of `sacct --parsable2`, as docs/simulate.md describes. A problem's line is its row.
Read<SacctLog> read_sacct(std::string_view text);

}  // namespace alicorn::sim
