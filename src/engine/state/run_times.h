#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "model/history.h"

namespace alicorn::engine {

struct Pod;

// A pod's name without the parts that tell runs apart: "train-x7k2p-worker-3" is of the kind "train-worker".
std::string kind_of_pod(std::string_view name);

// How long the latest jobs of each user and kind have run. No namespace learns from another.
class RunTimes {
 public:
  // For a pod that has ended by itself, while it is still in its application.
  void learn(const Pod& pod, Instant now);

  // The mean of the last two runs of its kind, or else of its user's.
  std::optional<Duration> guess(const Pod& pod) const;
  // Whether the latest job of its user that had a limit ran past it.
  bool user_outstays_limits(const Pod& pod) const;

  void load(std::span<const RecentRuns> rows);
  std::vector<RecentRuns> rows() const;

 private:
  struct Entry {
    RecentRuns recent;
    std::size_t latest_job = 0;  // A hash. The pods of one job are one run.
  };
  using OfNamespace = absl::flat_hash_map<std::pair<std::string, std::string>, Entry>;  // By user and kind.

  const Entry* find(const Pod& pod, std::string kind) const;
  Entry& entry_for(const std::string& namespace_name, const std::string& user, std::string kind);
  void trim(const std::string& namespace_name);

  absl::flat_hash_map<std::string, OfNamespace> namespaces_;
  std::size_t size_ = 0;
};

}  // namespace alicorn::engine
