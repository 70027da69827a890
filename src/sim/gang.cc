#include "sim/gang.h"

#include <cstdint>
#include <string>
#include <utility>

#include "base/resources.h"

namespace alicorn::sim {
namespace {

void add_task_group(GangSpec& gang, std::string_view name, std::int64_t members, const PodTemplate& pod) {
  TaskGroupSpec group = {.name = std::string(name), .members = members, .size = pod.requests};
  for (const auto& [resource, amount] : *pod.requests) {
    group.quantities[resource == kVcore ? "cpu" : resource] = format_amount(resource, amount);
  }
  group.size[kPods] = 1;
  for (const auto& [resource, amount] : group.size) {
    gang.total[resource] = saturated(Total{amount} * members + gang.total[resource]);
  }
  gang.members += members;
  gang.groups.push_back(std::move(group));
}

}  // namespace

std::shared_ptr<const GangSpec> gang_of(const Job& job) {
  if (!job.gang) return nullptr;
  GangSpec gang = {.timeout = job.gang->timeout, .style = job.gang->style};
  if (job.driver) add_task_group(gang, kDriverGroup, 1, *job.driver);
  add_task_group(gang, kWorkerGroup, job.workers, job.worker);
  gang.groups.back().topology = job.topology;
  return std::make_shared<const GangSpec>(std::move(gang));
}

}  // namespace alicorn::sim
