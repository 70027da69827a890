#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "config/review/warnings.h"
#include "config/spelling.h"

namespace alicorn {

void warn_of_partition(const WrittenPartition& partition, Problems& warnings) {
  if (partition.name.value != kDefaultPartition) {
    warnings.add(partition.name.line,
                 fmt::format("No pod ever uses the partition {}.", in_quotes(partition.name.value)),
                 "Move its queues to the partition default.");
  }

  constexpr std::array<std::string_view, 2> kResolvers = {"os", "ldap"};
  const auto& [resolver, line] = partition.group_resolver;
  if (!resolver.empty() && std::ranges::find(kResolvers, resolver) == kResolvers.end()) {
    warnings.add(line, fmt::format("{} is no group resolver, so no groups are looked up.", in_quotes(resolver)),
                 suggest(resolver, kResolvers));
  }

  for_each_queue(partition.root, [&](const WrittenQueue& queue, const std::string& path) {
    if (queue.is_parent() || queue.incomplete || queue.child_template.is_blank()) return;
    warnings.add(queue.line, fmt::format("{} is a leaf, so its childtemplate has no effect.", path),
                 "Set parent: true on it.");
  });
}

}  // namespace alicorn
