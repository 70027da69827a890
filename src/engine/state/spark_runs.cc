#include "engine/state/spark_runs.h"

#include <memory>

namespace alicorn::engine {
namespace {

bool is_of_the_same_job(const SparkLink& link, const PodSpec& pod) {
  const Membership& membership = pod.membership;
  if (membership.spark_run.empty()) return false;
  return membership.spark_run == link.run.second || (!link.job.empty() && membership.spark_job == link.job);
}

}  // namespace

void SparkRuns::pod_joins(Application& application, const PodSpec& pod) {
  const bool is_first = application.pods.empty() && application.state == ApplicationState::Accepted;
  if (!is_first && !application.spark) return;
  if (is_first ? pod.membership->spark_run.empty() : !is_of_the_same_job(*application.spark, pod)) {
    unlink(application);  // For good: one job's verdict says nothing of the other pods.
    return;
  }

  const NamespacedName run = {pod.namespace_name, pod.membership->spark_run};
  if (application.spark && (application.spark->run == run || pod.created < application.spark->since)) return;
  unlink(application);
  if (!applications_.try_emplace(run, &application).second) return;  // The run's first pod chose another.
  application.spark =
      std::make_unique<SparkLink>(SparkLink{.run = run, .job = pod.membership->spark_job, .since = pod.created});
  const SparkJobSpec* job = jobs_.find({pod.namespace_name, pod.membership->spark_job});
  if (job != nullptr && job->run == run.second) application.spark->verdict = job->verdict;
}

void SparkRuns::unlink(Application& application) {
  if (application.spark) applications_.erase(application.spark->run);
  application.spark.reset();
}

Application* SparkRuns::application_of(const NamespacedName& run) const {
  const auto found = applications_.find(run);
  return found == applications_.end() ? nullptr : found->second;
}

}  // namespace alicorn::engine
