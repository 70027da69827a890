#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <expected>
#include <optional>
#include <string>
#include <vector>

#include "engine/admission/admission_batch.h"
#include "engine/admission/placement.h"
#include "engine/admission/user_groups.h"
#include "engine/commit/status_writer.h"
#include "engine/gangs/gang_controller.h"
#include "engine/state/state.h"
#include "model/effects.h"

namespace alicorn::engine {

// Puts pods into applications, and new applications into queues. Every check comes before the first change, so a
// rejected application has never been in a queue, and has created none.
class Admitter {
 public:
  Admitter(State& state, StatusWriter& statuses, GangController& gangs, Evictor& evictor, Effects& out)
      : state_(state), statuses_(statuses), gangs_(gangs), evictor_(evictor), out_(out), groups_(out) {}

  // Call after any change to the pod or its node. It does nothing if the pod needs no application, or has one.
  void consider(Pod& pod);
  void forget(Pod& pod);
  // Call when a pod goes without having been admitted. If it is a placeholder, its gang must stop waiting for it.
  void pod_missed(const PodSpec& pod);
  // Something has changed that may let in the pods that were put off.
  void reconsider_deferred() { arrived_.merge(deferred_); }

  void apply(const GroupsLookedUp& fact);
  // Call after a change to that PodGroup, and for all once those of an API have been listed.
  void reconsider_members_of(const PodGroupKey& key);
  void reconsider_all_members();

  // Admits up to that many real pods. If some are left it is busy, and applications may lack pods until it has run
  // again.
  void run(std::size_t most_pods);
  bool is_busy() const { return batch_.has_real_pods(); }
  Instant next_deadline() const;
  // Before the application is charged for a pod that the scheduler did not bind.
  void expect_bound_pod(Application& application);
  // At start-up, running pods that wait for their user's groups count in no queue yet, so a placement could overrun a
  // quota. Placements wait for them, but only briefly: a dead directory must not stop those who do not need it.
  bool recovering() const { return state_.now() < recovering_until_; }
  void recover_again() { recovering_until_ = kNever; }

 private:
  using PodsByAge = absl::btree_set<Pod*, OldestFirst>;

  struct Rejection {
    User user;
    std::string cause;
    std::vector<RuleOutcome> placement;
    bool has_running_pods = false;
  };

  const Pod* owner_of(const PodSpec& placeholder);
  // Null unless the pod takes its application from its owner.
  const Pod* naming_owner_of(const PodSpec& pod);
  ApplicationIdentity identity_of(const PodSpec& pod);
  // The application that a placeholder names. It may have no gang.
  Application* application_of(const PodSpec& placeholder);
  void start_batch();
  void continue_batch(std::size_t most_pods);
  void admit_real(Pod& pod, const RecoveryHints& hints);
  // Puts the pod off if it cannot be admitted before its PodGroup is known, which names the queue.
  bool awaits_pod_group(Pod& pod);
  PodSpecPtr with_queue_of_group(const Pod& pod) const;
  // Whether the pod waits for the application to end, and then starts another of that name.
  bool starts_next_application(const Pod& pod, Application& application);
  void admit_placeholders(const std::vector<Pod*>& placeholders);
  void join(Pod& pod, Application& application);
  Application* create_application(Pod& pod, const RecoveryHints& hints);
  // The pod that declares the application's gang, or null. The error is why the gang cannot form in that queue.
  std::expected<PodSpecPtr, std::string> gang_to_admit(const Pod& pod, const RecoveryHints& hints,
                                                       const std::string& queue, const NamespaceSpec& space);
  std::optional<User> identify(Pod& pod, bool forced);
  void reject(Pod& pod, Rejection rejection);

  State& state_;
  StatusWriter& statuses_;
  GangController& gangs_;
  Evictor& evictor_;
  Effects& out_;
  UserGroups groups_;
  PodsByAge arrived_;
  AdmissionBatch batch_;
  PodsByAge deferred_;
  // These pods wait for another to be admitted, or for an application to end, and are tried at each run.
  PodsByAge following_;
  absl::flat_hash_map<PodGroupKey, PodsByAge> undeclared_;  // Pods whose PodGroup has not been seen.
  Instant recovering_until_ = kNever;
};

}  // namespace alicorn::engine
