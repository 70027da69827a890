#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <utility>

#include "base/listed.h"
#include "engine/state/application.h"
#include "model/spark_job.h"

namespace alicorn::engine {

// Links the runs of Spark jobs to the applications that their pods created, and carries the operator's verdict across.
// The link is on the application, since the driver pod is usually gone before the verdict comes.
class SparkRuns {
 public:
  Listed<NamespacedName, SparkJobSpec>& jobs() { return jobs_; }

  // Before the pod is added to the application.
  void pod_joins(Application& application, const PodSpec& pod);
  void unlink(Application& application);
  Application* application_of(const NamespacedName& run) const;

 private:
  Listed<NamespacedName, SparkJobSpec> jobs_;
  absl::flat_hash_map<NamespacedName, Application*> applications_;  // By run.
};

}  // namespace alicorn::engine
