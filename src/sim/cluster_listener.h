#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/time.h"
#include "model/pod.h"
#include "sim/job.h"

namespace alicorn::sim {

enum class PodEnd : std::uint8_t {
  Finished,
  Deleted,    // The scheduler deleted it: a victim, or a placeholder that is no longer needed.
  Abandoned,  // Its job has failed, or starts over.
};

// Observes the life cycle of a simulated cluster's pods, placeholders included. A job ends after all its pods.
class ClusterListener {
 public:
  virtual ~ClusterListener() = default;

  virtual void job_submitted(const Job& job, Instant now) = 0;
  virtual void pod_created(const PodSpecPtr& pod, Instant now) = 0;
  virtual void pod_started(const PodSpec& pod, Instant now) = 0;
  virtual void pod_ended(const PodSpec& pod, PodEnd end, Instant now) = 0;
  // The gang starts over. `finished` are the workers whose work is lost although they had done it.
  virtual void gang_broken(const Job& job, std::span<const PodSpecPtr> finished) = 0;
  virtual void job_ended(const std::string& id, bool succeeded) = 0;
};

}  // namespace alicorn::sim
