#include "config/queue_file.h"

#include <algorithm>
#include <utility>

#include "base/check.h"

namespace alicorn {

const PartitionConfig& QueueFile::default_partition() const {
  const auto found = std::ranges::find(partitions, kDefaultPartition, &PartitionConfig::name);
  check(found != partitions.end(), "a valid queue file has the partition default");
  return *found;
}

std::string title_of(const PlacementRule& rule) {
  switch (rule.kind) {
    case RuleKind::Provided: return "provided";
    case RuleKind::User: return "user";
    case RuleKind::Tag: return "tag " + rule.value;
    case RuleKind::Fixed: return "fixed " + rule.value;
  }
  std::unreachable();
}

}  // namespace alicorn
