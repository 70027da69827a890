#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/workloads/workload.h"

namespace alicorn::sim {

// Reads the YAML format of docs/simulate.md, and draws its jobs. `seed` replaces the file's.
Read<Workload> read_workload(std::string_view text, std::optional<std::uint64_t> seed = std::nullopt);

}  // namespace alicorn::sim
