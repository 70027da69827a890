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
  Claims,
  Volumes,
  StorageClasses,
  CsiNodes,
  CsiDrivers,
  StorageCapacities,
  Attachments,
};

inline constexpr std::array kSources = {Source::Namespaces, Source::Nodes,           Source::Pods,
                                        Source::SparkJobs,  Source::PriorityClasses, Source::DisruptionBudgets,
                                        Source::Claims,     Source::Volumes,         Source::StorageClasses,
                                        Source::CsiNodes,   Source::CsiDrivers,      Source::StorageCapacities,
                                        Source::Attachments};

constexpr bool is_storage(Source source) { return source >= Source::Claims; }

}  // namespace alicorn
