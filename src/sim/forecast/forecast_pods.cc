#include "sim/forecast/forecast_pods.h"

#include <fmt/core.h>

#include <algorithm>
#include <variant>

namespace alicorn::sim {

void ForecastPods::note(const Fact& fact) {
  if (const auto* gone = std::get_if<PodGone>(&fact)) pods_.erase(gone->uid);
  if (const auto* job = std::get_if<JobSeen>(&fact)) jobs_[{job->spec->namespace_name, job->spec->name}] = job->spec;
  const auto* seen = std::get_if<PodSeen>(&fact);
  if (seen == nullptr) return;
  const PodSpec& pod = *seen->spec;
  const PodSpecPtr before = std::exchange(pods_[pod.uid], seen->spec);
  if (pod.node_name.empty() || pod.deleting || (before && !before->node_name.empty())) return;
  if (pod.membership->placeholder) {
    placeholders_[pod.membership->placeholder_owner].push_back(pod.uid);
  } else if (pod.membership->gang) {
    started_owners_.push_back(pod.uid);
  }
}

PodSpecPtr ForecastPods::find(const std::string& uid) const {
  const auto found = pods_.find(uid);
  return found == pods_.end() ? nullptr : found->second;
}

void ForecastPods::succeed(const std::string& uid, std::vector<Fact>& out) {
  const auto ended = pods_.extract(uid);
  const PodSpec& pod = *ended.mapped();
  if (!pod.membership->pod_group || pod.deleting) {
    out.emplace_back(PodGone{uid});
    return;
  }
  out.emplace_back(MemberSucceeded{uid, std::make_shared<const PodGroupKey>(group_key_of(pod))});
  const auto job = jobs_.find(NamespacedName(pod.namespace_name, pod.membership->job));
  if (job == jobs_.end()) return;
  JobSpec next = *job->second;
  next.wanted = std::max<std::int64_t>(next.wanted - 1, 0);
  ++next.succeeded;
  job->second = std::make_shared<const JobSpec>(std::move(next));
  out.emplace_back(JobSeen{job->second});
}

void ForecastPods::replace_victim(const PodSpec& victim, Instant now, std::vector<Fact>& out) {
  if (victim.ours && !victim.membership->placeholder) create(victim, now, out);
}

void ForecastPods::create_late_members(Instant now, std::vector<Fact>& out) {
  for (const std::string& owner_uid : std::exchange(started_owners_, {})) {
    const PodSpecPtr owner = find(owner_uid);
    const auto placeholders = placeholders_.extract(owner_uid);
    if (!owner || !placeholders) continue;
    for (const std::string& uid : placeholders.mapped()) {
      const PodSpecPtr placeholder = find(uid);
      if (!placeholder || placeholder->deleting) continue;
      PodSpec member = *placeholder;
      // Run times are learnt by the words in a pod's name, and the task group's are the best guess at the real ones.
      member.name = fmt::format("{}-{:012}", placeholder->membership->task_group, pods_created_);
      member.restarts_always = owner->restarts_always;
      member.membership = owner->membership;
      member.membership.edit().task_group = placeholder->membership->task_group;
      member.membership.edit().topology = placeholder->membership->topology;
      create(std::move(member), now, out);
    }
  }
}

void ForecastPods::create(PodSpec pod, Instant now, std::vector<Fact>& out) {
  pod.uid = fmt::format("forecast-{:012}", ++pods_created_);
  pod.created = pod.bound_at = now;
  pod.node_name.clear();
  pod.waiting = {};
  pod.membership.edit().took_over.reset();
  pod.membership.edit().borrowed_until.reset();
  claims_.make_claims_anew(pod, out);
  out.emplace_back(PodSeen{std::make_shared<const PodSpec>(std::move(pod))});
}

}  // namespace alicorn::sim
