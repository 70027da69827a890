#include "workload/unsupported.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>

#include "workload/node_filter.h"

namespace alicorn::workload {
namespace {

template <typename Test>
bool any_item(Json list, Test test) {
  for (const Json item : list.items()) {
    if (test(item)) return true;
  }
  return false;
}

bool opens_host_port(Json container) {
  return any_item(container["ports"], [](Json port) { return port["hostPort"].integer() > 0; });
}

bool has_host_ports(Json spec) {
  return any_item(spec["containers"], opens_host_port) || any_item(spec["initContainers"], [](Json container) {
           return container["restartPolicy"].text() == "Always" && opens_host_port(container);
         });
}

bool has_pod_affinity(Json spec) { return !spec["affinity"]["podAffinity"][kRequiredTerms].items().empty(); }

bool has_pod_anti_affinity(Json spec) { return !spec["affinity"]["podAntiAffinity"][kRequiredTerms].items().empty(); }

bool has_hard_spread(Json spec) {
  return any_item(spec["topologySpreadConstraints"],
                  [](Json constraint) { return constraint["whenUnsatisfiable"].text() != "ScheduleAnyway"; });
}

bool has_volume(Json spec, std::initializer_list<std::string_view> kinds) {
  return any_item(spec["volumes"], [kinds](Json volume) {
    return std::ranges::any_of(kinds, [volume](std::string_view kind) { return volume[kind].is_object(); });
  });
}

bool has_volume_claims(Json spec) { return has_volume(spec, {"persistentVolumeClaim", "ephemeral"}); }

// The first four can clash with another pod's, and all but iscsi and rbd count against a node's attach limit.
bool has_inline_disks(Json spec) {
  return has_volume(spec, {"awsElasticBlockStore", "gcePersistentDisk", "iscsi", "rbd", "azureDisk", "cinder",
                           "portworxVolume", "vsphereVolume"});
}

bool has_resource_claims(Json spec) { return !spec["resourceClaims"].items().empty(); }

struct MissingFeature {
  std::string_view name;
  bool (*used_by)(Json spec);
};

constexpr auto kMissingFeatures = std::to_array<MissingFeature>({
    {.name = "host ports", .used_by = has_host_ports},
    {.name = "required pod affinity", .used_by = has_pod_affinity},
    {.name = "required pod anti-affinity", .used_by = has_pod_anti_affinity},
    {.name = "topology spread with DoNotSchedule", .used_by = has_hard_spread},
    {.name = "persistent volume claims", .used_by = has_volume_claims},
    {.name = "inline disks", .used_by = has_inline_disks},
    {.name = "resourceClaims", .used_by = has_resource_claims},
});

}  // namespace

std::string unsupported_constraints(Json pod_spec) {
  std::string used;
  for (const MissingFeature& feature : kMissingFeatures) {
    if (!feature.used_by(pod_spec)) continue;
    if (!used.empty()) used += " and ";
    used += feature.name;
  }
  if (used.empty()) return {};
  return fmt::format(
      "The pod uses {}, which Alicorn cannot evaluate yet. Create it without that, or with another schedulerName.",
      used);
}

}  // namespace alicorn::workload
