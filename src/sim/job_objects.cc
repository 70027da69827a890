#include "sim/job_objects.h"

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "sim/gang.h"

namespace alicorn::sim {
namespace {

PodSpec pod_in_role(const Job& job, const std::shared_ptr<const GangSpec>& gang, std::string_view role) {
  const bool is_driver = role == kDriverGroup;
  const PodTemplate& pod = is_driver ? *job.driver : job.worker;
  Membership membership = {.application_id = job.id, .queue = job.queue, .user = job.user, .gang = gang};
  if (gang) membership.task_group = role;
  if (job.pod_group) membership.pod_group = {.role = std::string(role), .leads = is_driver};
  if (job.pod_group && !is_driver) membership.job = job.id;
  if (!is_driver) membership.topology = job.topology;
  // A driver outlasts the limit unless all the workers start with it.
  const bool keeps_to_limit = !is_driver || (job.is_gang() && job.min_workers() == job.workers);
  if (job.limit > Duration::zero() && keeps_to_limit) membership.run_limit = job.limit;
  PodSpec spec = {.namespace_name = job.namespace_name,
                  .membership = std::move(membership),
                  .requests = pod.requests,
                  .priority = job.priority,
                  .node_filter = pod.node_filter,
                  .grace_period = Duration::zero()};
  spec.requests.edit()[kPods] = 1;
  return spec;
}

}  // namespace

PodSpec driver_of(const Job& job, const std::shared_ptr<const GangSpec>& gang) {
  PodSpec spec = pod_in_role(job, gang, kDriverGroup);
  spec.name = job.id + "-driver";
  return spec;
}

PodSpec worker_of(const Job& job, const std::shared_ptr<const GangSpec>& gang, int number, int rank) {
  PodSpec spec = pod_in_role(job, gang, kWorkerGroup);
  spec.name = fmt::format("{}-worker-{}", job.id, number);
  if (job.is_gang()) spec.rank.index = rank;
  return spec;
}

PodGroupKey pod_group_key_of(const Job& job) { return {.namespace_name = job.namespace_name, .name = job.id}; }

std::shared_ptr<const PodGroupSpec> pod_group_of(const Job& job) {
  return std::make_shared<const PodGroupSpec>(
      PodGroupSpec{.key = pod_group_key_of(job), .uid = "group-" + job.id, .minimum = job.minimum()});
}

std::shared_ptr<const JobSpec> batch_job_of(const Job& job, int workers_finished) {
  return std::make_shared<const JobSpec>(JobSpec{.namespace_name = job.namespace_name,
                                                 .name = job.id,
                                                 .group = pod_group_key_of(job),
                                                 .wanted = job.workers - workers_finished,
                                                 .succeeded = workers_finished});
}

}  // namespace alicorn::sim
