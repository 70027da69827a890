#pragma once

#include <memory>

#include "model/gang.h"
#include "model/pod.h"
#include "model/pod_group.h"
#include "sim/job.h"

// The Kubernetes objects that a job's controller creates. A pod's UID and times are left to the API server.
namespace alicorn::sim {

// `gang` is what gang_of() gives for the job.
PodSpec driver_of(const Job& job, const std::shared_ptr<const GangSpec>& gang);
// `number` counts the job's workers from 1, replacements included. A replacement has the rank of the one that it
// replaces.
PodSpec worker_of(const Job& job, const std::shared_ptr<const GangSpec>& gang, int number, int rank);

// For a job that is a pod group.
PodGroupKey pod_group_key_of(const Job& job);
std::shared_ptr<const PodGroupSpec> pod_group_of(const Job& job);
// The batch Job that runs the workers. It tells the scheduler when the last of them are fewer than the minimum.
std::shared_ptr<const JobSpec> batch_job_of(const Job& job, int workers_finished);

}  // namespace alicorn::sim
