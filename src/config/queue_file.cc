#include "config/queue_file.h"

#include <algorithm>

#include "base/check.h"

namespace alicorn {

const PartitionConfig& QueueFile::default_partition() const {
  const auto found = std::ranges::find(partitions, kDefaultPartition, &PartitionConfig::name);
  check(found != partitions.end(), "a valid queue file has the partition default");
  return *found;
}

}  // namespace alicorn
