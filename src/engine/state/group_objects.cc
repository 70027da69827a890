#include "engine/state/group_objects.h"

#include <iterator>

namespace alicorn::engine {
namespace {

GroupProgress progress_in(const JobSpec& job) {
  return {
      .jobs = 1, .unfinished_jobs = job.wanted != 0 ? 1 : 0, .pods_wanted = job.wanted, .job_successes = job.succeeded};
}

}  // namespace

void GroupObjects::list_started(Source source) {
  if (source == Source::Pods) successes_.list_started();
  if (source == Source::Jobs) jobs_.list_started();
  if (source == Source::CoschedulingGroups) coscheduling_.specs.list_started();
  if (source == Source::VolcanoGroups) volcano_.specs.list_started();
}

GroupObjects::Keys GroupObjects::list_ended(Source source) {
  Keys changed;
  const auto drop = [&](const auto& gone) { std::ranges::move(apply(gone), std::back_inserter(changed)); };
  if (source == Source::Pods) {
    for (const std::string& uid : successes_.unlisted()) drop(PodGone{uid});
  } else {
    OfApi& groups = source == Source::VolcanoGroups ? volcano_ : coscheduling_;
    for (const PodGroupKey& key : groups.specs.unlisted()) drop(PodGroupGone{key});
    groups.is_listed = true;
  }
  std::ranges::sort(changed);
  return changed;
}

GroupObjects::Keys GroupObjects::apply(const PodGroupSeen& fact) {
  of_api(fact.spec->key.api).specs.seen(fact.spec->key, fact.spec);
  return {fact.spec->key};
}

GroupObjects::Keys GroupObjects::apply(const PodGroupGone& fact) {
  of_api(fact.key.api).specs.gone(fact.key);
  return {fact.key};
}

GroupObjects::Keys GroupObjects::apply(const JobSeen& fact) {
  const JobSpec& job = *fact.spec;
  Keys changed = apply(JobGone{job.namespace_name, job.name});
  jobs_.seen({job.namespace_name, job.name}, fact.spec);
  if (!job.group) return changed;
  add_progress(*job.group, progress_in(job), 1);
  changed.push_back(*job.group);
  return changed;
}

GroupObjects::Keys GroupObjects::apply(const JobGone& fact) {
  const JobSpec* job = jobs_.find({fact.namespace_name, fact.name});
  if (job == nullptr) return {};
  Keys changed;
  if (job->group) add_progress(changed.emplace_back(*job->group), progress_in(*job), -1);
  jobs_.gone({fact.namespace_name, fact.name});
  return changed;
}

GroupObjects::Keys GroupObjects::apply(const MemberSucceeded& fact) {
  Keys changed = apply(PodGone{fact.uid});
  successes_.seen(fact.uid, std::make_shared<const MemberSucceeded>(fact));
  add_progress(*fact.group, {.succeeded_pods = 1}, 1);
  changed.push_back(*fact.group);
  return changed;
}

GroupObjects::Keys GroupObjects::apply(const PodGone& fact) {
  const MemberSucceeded* success = successes_.find(fact.uid);
  if (success == nullptr) return {};
  Keys changed = {*success->group};
  add_progress(*success->group, {.succeeded_pods = 1}, -1);
  successes_.gone(fact.uid);
  return changed;
}

void GroupObjects::add_progress(const PodGroupKey& key, const GroupProgress& part, int sign) {
  GroupProgress& sum = progress_[key];
  sum.jobs += sign * part.jobs;
  sum.unfinished_jobs += sign * part.unfinished_jobs;
  sum.pods_wanted += sign * part.pods_wanted;
  sum.job_successes += sign * part.job_successes;
  sum.succeeded_pods += sign * part.succeeded_pods;
  if (sum.jobs == 0 && sum.succeeded_pods == 0) progress_.erase(key);
}

std::shared_ptr<const PodGroupSpec> GroupObjects::spec_of(const PodGroupKey& key) const {
  const auto& specs = of_api(key.api).specs;
  return specs.find(key) != nullptr ? specs.share(key) : nullptr;
}

GroupProgress GroupObjects::progress_of(const PodGroupKey& key) const {
  const auto found = progress_.find(key);
  return found == progress_.end() ? GroupProgress() : found->second;
}

void GroupObjects::append_to(std::vector<Fact>& objects) const {
  for (const OfApi* groups : {&coscheduling_, &volcano_}) {
    groups->specs.for_each([&](const auto& spec) { objects.emplace_back(PodGroupSeen{spec}); });
  }
  jobs_.for_each([&](const auto& spec) { objects.emplace_back(JobSeen{spec}); });
  successes_.for_each([&](const auto& fact) { objects.emplace_back(*fact); });
}

}  // namespace alicorn::engine
