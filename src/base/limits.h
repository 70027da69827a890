#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

// The limits on what tenants can make the scheduler keep or do. docs/limits.md has the same table.
namespace alicorn::limits {

constexpr std::size_t kKibibyte = 1024;
constexpr std::size_t kMebibyte = 1024 * kKibibyte;

// The lists of one pod.
constexpr std::size_t kLabels = 256;
constexpr std::size_t kResourceNames = 64;  // Also of one gang, and of a namespace's quota annotation.
constexpr std::size_t kTolerations = 256;
constexpr std::size_t kNodeRequirements = 256;  // Entries of nodeSelector, and expressions of node affinity.
constexpr std::size_t kNodeValues = 10'000;     // Keys and values in those.
constexpr std::size_t kPodAffinityTerms = 64;   // With anti-affinity terms and spread constraints.
constexpr std::size_t kSelectorValues = 1024;   // Keys, values and namespaces in those. Also of a budget or a claim.
constexpr std::size_t kPreferredTerms = 64;     // About nodes, and again about pods, with soft spread constraints.
constexpr std::size_t kPreferredNodeValues = 1024;  // Keys and values in the former. The latter have kSelectorValues.
constexpr std::size_t kPortsAndVolumes = 1024;
constexpr std::size_t kResourceClaims = 32;
constexpr std::size_t kExtendedRequests = 256;  // One for each container and extended resource.
constexpr std::size_t kSchedulingGates = 64;
constexpr std::size_t kUserGroups = 1024;
constexpr std::size_t kTaskGroups = 64;  // Also the roles and the sub-group policies of a PodGroup.
constexpr std::int64_t kDefaultGangMembers = 10'000;

// Of topology.
constexpr std::size_t kTopologyLevels = 16;
constexpr std::size_t kSliceLayers = 3;
constexpr std::size_t kSubGroupLabelKeys = 16;

// Of one ResourceClaim or DeviceClass. The first five are also the API server's.
constexpr std::size_t kDeviceRequests = 32;
constexpr std::size_t kDeviceAlternatives = 8;  // Of one request.
constexpr std::size_t kDeviceSelectors = 32;    // Of one class or alternative.
constexpr std::size_t kDeviceConstraints = 32;
constexpr std::size_t kDeviceConfigs = 32;
constexpr std::size_t kDeviceSelectorBytes = 64 * kKibibyte;
constexpr std::size_t kDeviceConfigBytes = 64 * kKibibyte;
constexpr std::size_t kClaimFinalizers = 64;
// JSON values in a claim's requests and constraints, less the selectors. Also in a device, or a slice's counter sets.
constexpr std::size_t kDeviceValues = 4096;
constexpr std::size_t kDevicesInSlice = 1024;

// The texts of one pod, in bytes.
constexpr std::size_t kNameBytes = 1024;  // Any name, key or value that has no limit of its own.
constexpr std::size_t kQueuePathBytes = 5 * kKibibyte;
constexpr std::size_t kPullSecretsBytes = 16 * kKibibyte;
constexpr std::size_t kTaskGroupsBytes = 128 * kKibibyte;
// Every placeholder repeats that annotation. All of a gang's copies may take this much for each member that is allowed.
constexpr std::size_t kTaskGroupsBytesPerMember = 8 * kKibibyte;
constexpr std::size_t kMessageBytes = 4 * kKibibyte;  // Of the condition PodScheduled.

// Resource names that pods ask for, and that no node has listed since the start.
constexpr std::size_t kUnlistedResourcesPerNamespace = 128;
constexpr std::size_t kUnlistedResources = 1024;
constexpr std::size_t kUnlistedResourcesAssured = 8;  // To each namespace, whatever the others have asked for.

constexpr std::size_t kDisruptionBudgetsPerNamespace = 1000;

// A longer limit on a pod's run time counts as none.
constexpr std::chrono::days kLongestRunLimit{90};
// The users and kinds of job whose run times are remembered.
constexpr std::size_t kRecentRunsPerNamespace = 1000;
constexpr std::size_t kRecentRuns = 20'000;
// The queues, and users in queues, whose past use is remembered.
constexpr std::size_t kPastUses = 20'000;

// Of the finished applications, and again of the rejected ones.
constexpr std::size_t kArchiveRows = 10'000;
constexpr std::size_t kArchiveBytes = 32 * kMebibyte;
// What one application remembers of its pods that have ended.
constexpr std::size_t kEndedPodsKept = 10;
constexpr std::size_t kPreemptionsKept = 50;
constexpr std::size_t kLossesKept = 16;
constexpr std::size_t kEndingBytes = 512;

// Requests to the API server. A namespace has at most this many in flight, and all together kWindowsInAll times that.
constexpr std::size_t kWritesInFlight = 64;
constexpr std::size_t kEventsInFlight = 20;
constexpr std::size_t kWindowsInAll = 4;
constexpr std::size_t kEventsWaiting = 4096;

}  // namespace alicorn::limits
