#include "engine/state/run_limits.h"

#include <algorithm>
#include <tuple>

#include "engine/state/application.h"

namespace alicorn::engine {

void RunLimits::apply_to(Pod& pod) const { std::tie(pod.run_limit, pod.job_deadline) = limit_and_deadline_of(pod); }

bool RunLimits::is_outdated(const Pod& pod) const {
  return std::pair(pod.run_limit, pod.job_deadline) != limit_and_deadline_of(pod);
}

void RunLimits::add(Pod& pod) {
  const std::string& job = pod.spec->membership->job;
  if (!job.empty()) pods_by_job_[{pod.spec->namespace_name, job}].emplace(pod.serial, &pod);
}

void RunLimits::remove(const Pod& pod) {
  const std::string& job = pod.spec->membership->job;
  if (job.empty()) return;
  const auto pods = pods_by_job_.find({pod.spec->namespace_name, job});
  pods->second.erase(pod.serial);
  if (pods->second.empty()) pods_by_job_.erase(pods);
}

std::vector<Pod*> RunLimits::pods_of_job(const std::string& namespace_name, const std::string& name) const {
  std::vector<Pod*> pods;
  const auto found = pods_by_job_.find({namespace_name, name});
  if (found == pods_by_job_.end()) return pods;
  pods.reserve(found->second.size());
  for (const auto& [serial, pod] : found->second) pods.push_back(pod);
  return pods;
}

std::pair<Duration, Instant> RunLimits::limit_and_deadline_of(const Pod& pod) const {
  const bool stands_in = pod.is_placeholder() && pod.application != nullptr;
  const PodSpec& spec = stands_in ? *pod.application->gang->declared_by : *pod.spec;
  const JobSpec* job = job_of(spec);
  const Duration of_job = job != nullptr ? job->run_limit.value_or(kNoLimit) : kNoLimit;
  const std::pair declared(std::min(spec.membership->run_limit.value_or(kNoLimit), of_job),
                           job != nullptr ? job->deadline : kNever);
  if (pod.node == nullptr) return declared;
  return {std::min(declared.first, pod.run_limit), std::min(declared.second, pod.job_deadline)};
}

const JobSpec* RunLimits::job_of(const PodSpec& pod) const {
  return pod.membership->job.empty() ? nullptr : objects_.find_job(pod.namespace_name, pod.membership->job);
}

}  // namespace alicorn::engine
