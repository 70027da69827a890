#pragma once

#include <absl/container/btree_map.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "jobs.h"
#include "model/effects.h"
#include "model/facts.h"
#include "model/spec_sharing.h"

namespace alicorn::bench {

struct ClusterSize {
  std::size_t nodes = 0;
  std::size_t running = 0;  // Pods.
  std::size_t waiting = 0;
  // Whether the nodes are twice as large as the running pods need, so that pods wait only for earlier binds.
  bool has_spare_room = false;
  // Without spare room, at least so many pods end each second. If the scheduler cannot keep up, the cluster empties.
  double ends_per_second = 0;
};

// A cluster whose oldest jobs end as fast as the scheduler replaces them, while new jobs keep the number of
// waiting pods up. It stands in for the API server, and every write lands at once. Thread-safe.
class Churn {
 public:
  struct Counts {
    std::size_t binds = 0;
    std::size_t ends = 0;
    std::size_t running = 0;
    std::size_t waiting = 0;
    std::size_t waiting_in_gangs = 0;
  };

  explicit Churn(const ClusterSize& size) : size_(size) {}

  // Hands over all objects in pages, as the first lists do. It must return before start() is called.
  void list(const std::function<void(std::vector<Fact>)>& post);
  // Returns the facts that complete the lists. Jobs end from then on.
  std::vector<Fact> start();
  std::vector<Fact> answer(const Effects& effects);

  Counts counts() const;
  // "namespace/name" of a random pod that waits.
  std::string waiting_pod();

 private:
  Amount cores_per_node() const;
  void see(PodSpec pod, std::vector<Fact>& facts);
  Job next_job(std::vector<Fact>& facts);
  void submit_job(std::vector<Fact>& facts);
  void bind(const Bind& bind, std::vector<Fact>& facts);
  void end_oldest_job(std::vector<Fact>& facts);

  const ClusterSize size_;
  mutable std::mutex mutex_;
  bool has_started_ = false;
  std::optional<Instant> first_bind_;
  SpecSharing sharing_;
  std::uint64_t jobs_made_ = 0;
  std::uint64_t revision_ = 0;
  absl::btree_map<std::uint64_t, int> unbound_;  // How many pods, by the number of their job.
  std::deque<std::uint64_t> started_;            // The jobs whose pods all run, oldest first.
  Counts counts_;
  std::minstd_rand random_;
};

}  // namespace alicorn::bench
