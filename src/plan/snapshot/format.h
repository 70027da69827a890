#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// Our own snapshot is a Kubernetes List with one more field: {"alicorn": {"version": 1, "takenAt": "..."}}.
namespace alicorn::plan {

constexpr std::string_view kHeaderKey = "alicorn";
constexpr std::int64_t kSnapshotVersion = 1;
constexpr const char* kUsualNamespace = "yunikorn";  // Where the scheduler usually runs.
constexpr std::size_t kMaxSnapshotMebibytes = 1024;

}  // namespace alicorn::plan
