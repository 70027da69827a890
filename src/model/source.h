#pragma once

#include <array>
#include <cstdint>

namespace alicorn {

// The kinds of object that the engine hears of.
enum class Source : std::uint8_t {
  Namespaces,
  Nodes,
  Pods,
  SparkJobs,
  PriorityClasses,
  DisruptionBudgets,
  CoschedulingGroups,
  VolcanoGroups,
  Jobs,
  DeviceClasses,
  ResourceSlices,
  ResourceClaims,
  Claims,
  Volumes,
  StorageClasses,
  CsiNodes,
  CsiDrivers,
  StorageCapacities,
  Attachments,
};

inline constexpr std::array kSources = {Source::Namespaces,
                                        Source::Nodes,
                                        Source::Pods,
                                        Source::SparkJobs,
                                        Source::PriorityClasses,
                                        Source::DisruptionBudgets,
                                        Source::CoschedulingGroups,
                                        Source::VolcanoGroups,
                                        Source::Jobs,
                                        Source::DeviceClasses,
                                        Source::ResourceSlices,
                                        Source::ResourceClaims,
                                        Source::Claims,
                                        Source::Volumes,
                                        Source::StorageClasses,
                                        Source::CsiNodes,
                                        Source::CsiDrivers,
                                        Source::StorageCapacities,
                                        Source::Attachments};

constexpr bool is_storage(Source source) { return source >= Source::Claims; }
constexpr bool describes_devices(Source source) {
  return source >= Source::DeviceClasses && source <= Source::ResourceClaims;
}
constexpr bool describes_pod_groups(Source source) {
  return source == Source::CoschedulingGroups || source == Source::VolcanoGroups || source == Source::Jobs;
}

}  // namespace alicorn
