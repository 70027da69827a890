#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "stage.h"

namespace alicorn::bench {

// A cluster in which many jobs wait. Its size is the number of nodes, and of those jobs.
struct Scene {
  const char* name;
  // Returns the cluster with its running pods. One more node is kept free for urgent_pod().
  Stage (*prepare)(std::size_t size);
  void (*add_job)(Stage& stage, std::size_t number);
};

// The first has equal pods in a full cluster, and the others are compared with it.
std::span<const Scene> scenes();

// How many jobs may be added beyond a scene's size.
constexpr std::size_t kMostLaterJobs = 200;

// It has the highest priority, and no rule or quota in common with any job.
PodSpec urgent_pod();

}  // namespace alicorn::bench
