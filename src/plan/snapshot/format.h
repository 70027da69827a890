#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// Our own snapshot is a Kubernetes List with one more field: {"alicorn": {"version": 2, "takenAt": "..."}}.
namespace alicorn::plan {

constexpr std::string_view kHeaderKey = "alicorn";
constexpr std::int64_t kSnapshotVersion = 2;
constexpr std::int64_t kVersionWithoutGroups = 1;    // It has no PodGroups, so its pods are read as if they named none.
constexpr const char* kUsualNamespace = "yunikorn";  // Where the scheduler usually runs.
constexpr std::size_t kMaxSnapshotMebibytes = 1024;

}  // namespace alicorn::plan
