#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/listed.h"
#include "model/facts.h"
#include "model/pod_group.h"
#include "model/source.h"

namespace alicorn::engine {

// What a group's Jobs and its succeeded pods add up to.
struct GroupProgress {
  std::int64_t jobs = 0;
  std::int64_t unfinished_jobs = 0;
  std::int64_t pods_wanted = 0;  // By those Jobs, from now on.
  std::int64_t job_successes = 0;
  std::int64_t succeeded_pods = 0;

  // Succeeded pods may have been deleted, and bare ones have no Job.
  std::int64_t successes() const { return std::max(job_successes, succeeded_pods); }
};

// The objects that describe pod groups, whether or not those have an application.
class GroupObjects {
 public:
  // The groups that a change bears on.
  using Keys = std::vector<PodGroupKey>;

  void list_started(Source source);
  Keys list_ended(Source source);
  // Whether it is known by now which PodGroups of that API exist.
  bool is_listed(PodGroupApi api) const { return api == PodGroupApi::Kueue || of_api(api).is_listed; }

  Keys apply(const PodGroupSeen& fact);
  Keys apply(const PodGroupGone& fact);
  Keys apply(const JobSeen& fact);
  Keys apply(const JobGone& fact);
  Keys apply(const MemberSucceeded& fact);
  Keys apply(const PodGone& fact);

  std::shared_ptr<const PodGroupSpec> spec_of(const PodGroupKey& key) const;
  GroupProgress progress_of(const PodGroupKey& key) const;
  const JobSpec* find_job(const std::string& namespace_name, const std::string& name) const {
    return jobs_.find({namespace_name, name});
  }
  // Those that a list which ended now would drop, by namespace and name.
  std::vector<std::pair<std::string, std::string>> unlisted_jobs() const { return jobs_.unlisted(); }
  // As facts, for a snapshot.
  void append_to(std::vector<Fact>& objects) const;

 private:
  struct OfApi {
    Listed<PodGroupKey, PodGroupSpec> specs;
    bool is_listed = false;
  };

  const OfApi& of_api(PodGroupApi api) const { return api == PodGroupApi::Volcano ? volcano_ : coscheduling_; }
  OfApi& of_api(PodGroupApi api) { return api == PodGroupApi::Volcano ? volcano_ : coscheduling_; }
  void add_progress(const PodGroupKey& key, const GroupProgress& part, int sign);

  OfApi coscheduling_;
  OfApi volcano_;
  Listed<std::pair<std::string, std::string>, JobSpec> jobs_;
  Listed<std::string, MemberSucceeded> successes_;  // By the pod's UID.
  absl::flat_hash_map<PodGroupKey, GroupProgress> progress_;
};

}  // namespace alicorn::engine
