#pragma once

#include <expected>
#include <optional>
#include <string>

#include "config/problems.h"
#include "model/snapshot.h"

namespace alicorn::plan {

struct SnapshotOptions {
  std::string scheduler_namespace;     // Where the ConfigMaps are. If empty, they are looked for.
  std::optional<std::string> current;  // The text of the file in force, in place of what the ConfigMaps say.
};

// Reads what `alicorn snapshot` or `kubectl get` printed. Objects of kinds that are not watched are skipped.
std::expected<Snapshot, ConfigProblem> read_snapshot(std::string text, const SnapshotOptions& options = {});

}  // namespace alicorn::plan
