#include <fmt/core.h>

#include <cstddef>
#include <string>

#include "config/checks.h"
#include "config/input_limits.h"

namespace alicorn {
namespace {

std::size_t bytes_of(const WrittenMap& map) {
  std::size_t bytes = 0;
  for (const auto& [name, text] : map.value) bytes += 2 * sizeof(std::string) + name.size() + text.value.size();
  return bytes;
}

// `from_parent` is the size of the parent's path and properties.
std::size_t inherited_bytes(const WrittenQueue& queue, std::size_t from_parent) {
  from_parent += queue.name.value.size() + bytes_of(queue.properties);
  std::size_t total = from_parent;
  for (const WrittenLimit& limit : queue.limits) {
    total += (limit.users.size() + limit.groups.size()) * bytes_of(limit.max_resources);
  }
  for (const WrittenQueue& child : queue.queues) total += inherited_bytes(child, from_parent);
  return total;
}

}  // namespace

bool check_inherited_size(const WrittenFile& file, Problems& problems) {
  std::size_t total = 0;
  for (const WrittenPartition& partition : file.partitions) total += inherited_bytes(partition.root, 0);
  if (total <= kMaxInheritedBytes) return true;
  problems.add(0,
               fmt::format("With properties handed down to each queue, and limits to each name, the file takes more "
                           "than {} MiB.",
                           kMaxInheritedBytes / kMebibyte),
               "Set fewer properties on queues with many children, and fewer resources in limits with many names.");
  return false;
}

}  // namespace alicorn
