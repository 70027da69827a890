#pragma once

#include <vector>

#include "config/queue_file.h"
#include "config/written_file.h"

namespace alicorn {

// Works out defaults and inheritance. The file must have passed every check.
std::vector<PartitionConfig> build_partitions(const WrittenFile& file);

}  // namespace alicorn
