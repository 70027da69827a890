#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "model/history.h"
#include "model/pod.h"

namespace alicorn::engine {

struct Pod;

// A pod's name without the parts that tell runs apart: "train-x7k2p-worker-3" is of the kind "train-worker".
std::string kind_of_pod(std::string_view name);

// How long the latest jobs of each user and kind have run. No namespace learns from another.
class RunTimes {
 public:
  // For a pod that has ended by itself, while it is still in its application.
  void learn(const Pod& pod, Instant now);

  // The mean of the last two runs of its kind, or else of its user's. Each counts for no more than `cap`.
  std::optional<Duration> guess(const PodSpec& pod, const std::string& user, Duration cap = Duration::max()) const;
  std::optional<Duration> guess(const Pod& pod) const;
  // Whether the latest job of its user that had a limit ran past it.
  bool outstays_limits(const PodSpec& pod, const std::string& user) const;
  // Counts the changes to the answers above.
  std::uint64_t changes() const { return changes_; }

  void load(std::span<const RecentRuns> rows);
  std::vector<RecentRuns> rows() const;

 private:
  using OfNamespace = absl::node_hash_map<std::pair<std::string, std::string>, RecentRuns>;  // By user and kind.

  const RecentRuns* find(const PodSpec& pod, const std::string& user, std::string kind) const;
  const RecentRuns* closest(const PodSpec& pod, const std::string& user) const;
  RecentRuns& entry_for(const std::string& namespace_name, const std::string& user, std::string kind);
  void trim(const std::string& namespace_name);

  absl::flat_hash_map<std::string, OfNamespace> namespaces_;
  std::size_t size_ = 0;
  std::uint64_t changes_ = 0;
  std::uint32_t changes_of_kinds_ = 0;
};

}  // namespace alicorn::engine
