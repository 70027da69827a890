#pragma once

#include <cstdint>
#include <string>

#include "base/time.h"
#include "model/pod.h"

namespace alicorn::sim {

enum class PodEnd : std::uint8_t {
  Finished,
  Deleted,    // The scheduler deleted it: a victim, or a placeholder that is no longer needed.
  Abandoned,  // Its job has failed.
};

// Observes the life cycle of a simulated cluster's pods, placeholders included. A job ends after all its pods.
class ClusterListener {
 public:
  virtual ~ClusterListener() = default;

  virtual void pod_created(const PodSpecPtr& pod, Instant now) = 0;
  virtual void pod_started(const PodSpec& pod, Instant now) = 0;
  virtual void pod_ended(const PodSpec& pod, PodEnd end, Instant now) = 0;
  virtual void job_ended(const std::string& id, bool succeeded) = 0;
};

}  // namespace alicorn::sim
