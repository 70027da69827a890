#include "plan/excesses.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

namespace alicorn::plan {
namespace {

struct Holding {
  ResourceMap resources;
  std::uint64_t applications = 0;
};

void add_excesses(const Excess& holder, const Holding& used, const Holding& most, std::vector<Excess>& excesses) {
  const auto add = [&](const std::string& resource, Amount amount, Amount limit) {
    excesses.push_back({holder.kind, holder.name, holder.queue, resource, amount, limit});
  };
  for (const auto& [resource, limit] : most.resources) {
    const Amount* amount = find_value(used.resources, resource);
    if (amount != nullptr && *amount > limit) add(resource, *amount, limit);
  }
  if (most.applications != 0 && used.applications > most.applications) {
    add("applications", static_cast<Amount>(used.applications), static_cast<Amount>(most.applications));
  }
}

}  // namespace

std::vector<Excess> excesses_in(const ClusterView& view) {
  std::vector<Excess> excesses;
  for (const QueueRow& queue : view.queues) {
    add_excesses({"queue", queue.path, queue.path},
                 {queue.used, queue.running_applications + queue.starting_applications.size()},
                 {queue.quota.max, queue.quota.max_applications}, excesses);
    for (const auto& [kind, holders] : {std::pair("user", &queue.users), std::pair("group", &queue.groups)}) {
      for (const UsageRow& holder : *holders) {
        add_excesses({kind, holder.name, queue.path}, {holder.used, holder.running_applications.size()},
                     {holder.max, holder.max_applications}, excesses);
      }
    }
  }
  std::ranges::sort(excesses);
  return excesses;
}

}  // namespace alicorn::plan
