#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "config/configuration.h"
#include "constraints/rules.h"
#include "engine/state/applications.h"
#include "engine/state/device_sync.h"
#include "engine/state/disruption_budgets.h"
#include "engine/state/expected_work.h"
#include "engine/state/group_objects.h"
#include "engine/state/journal.h"
#include "engine/state/limit_timers.h"
#include "engine/state/listeners.h"
#include "engine/state/nodes.h"
#include "engine/state/nominations.h"
#include "engine/state/past_use.h"
#include "engine/state/pod_claims.h"
#include "engine/state/pods.h"
#include "engine/state/queue_tree.h"
#include "engine/state/requeue.h"
#include "engine/state/run_limits.h"
#include "engine/state/run_times.h"
#include "engine/state/usage_meter.h"

namespace alicorn::engine {

// What the state and its indexes both refer to, and so must outlive them.
struct InternTables {
  ResourceNames resources;
  Interner<Resources, std::shared_ptr<const ResourceMap>> sizes;
  Namespaces namespaces;
  constraints::Rules rules{namespaces};
};

// The one model of the cluster. Its changes cannot fail: whoever asks for one has checked first.
class State {
 public:
  State(InternTables& tables, QueueListener& queue_listener, NodeListener& node_listener);

  Instant now() const { return now_; }
  bool standing_by() const { return standing_by_; }
  const std::shared_ptr<const Configuration>& configuration() const { return configuration_; }
  const PartitionConfig& partition() const { return configuration_->queues->default_partition(); }
  bool allows_preemption_in(const Queue& queue) const {
    return partition().preemption && queue.properties.preemption_policy != PreemptionPolicy::Disabled;
  }

  Namespaces& namespaces() { return tables_.namespaces; }
  constraints::Rules& rules() { return tables_.rules; }
  Pods& pods() { return pods_; }
  Nodes& nodes() { return nodes_; }
  QueueTree& queues() { return queues_; }
  Applications& applications() { return applications_; }
  Nominations& nominations() { return nominations_; }
  DisruptionBudgets& disruption_budgets() { return disruption_budgets_; }
  GroupObjects& group_objects() { return group_objects_; }
  PodClaims& pod_claims() { return pod_claims_; }
  DeviceSync& device_sync() { return device_sync_; }
  Journal& journal() { return journal_; }
  UsageMeter& meter() { return meter_; }

  const Namespaces& namespaces() const { return tables_.namespaces; }
  using Unadmitted = IndexedSet<Pod, &Pod::place_in_application>;
  const Unadmitted& unadmitted() const { return unadmitted_; }
  const Nodes& nodes() const { return nodes_; }
  const QueueTree& queues() const { return queues_; }
  const Nominations& nominations() const { return nominations_; }
  const DisruptionBudgets& disruption_budgets() const { return disruption_budgets_; }
  const PodClaims& pod_claims() const { return pod_claims_; }
  Resources resources_of(const ResourceMap& amounts) const { return {amounts, tables_.resources}; }
  const Journal& journal() const { return journal_; }
  const GroupObjects& group_objects() const { return group_objects_; }
  const UsageMeter& meter() const { return meter_; }
  const RunLimits& run_limits() const { return run_limits_; }
  const RunTimes& run_times() const { return run_times_; }
  const LimitTimers& limit_timers() const { return limit_timers_; }

  // Counts the changes to pods, nodes and queues.
  std::uint64_t changes() const { return changes_; }
  const RequeueCounts& requeues() const { return requeues_; }
  void requeue(Requeue event);

  void advance_to(Instant now);
  void set_standing_by(bool standing_by) { standing_by_ = standing_by; }
  void configure(std::shared_ptr<const Configuration> configuration);
  void set_node(Node& node, std::shared_ptr<const NodeSpec> spec);
  void apply_namespace_quota(const NamespaceSpec& space);
  // After a change to that Job.
  void refresh_limits_of_job(const std::string& namespace_name, const std::string& name);

  void expire_limits();

  History history() const;
  void load(const History& history);
  // Before a pass: the order follows guesses, waits and past use.
  void refresh_order();
  Instant next_order_refresh() const { return expected_work_.next_refresh(); }

  Pod& add_pod(const PodSpecPtr& spec);
  void update_pod(Pod& pod, PodSpecPtr spec);
  // Before the pod is removed, or leaves its application for good.
  void record_ending(Pod& pod, Ending ending) const;
  void remove_pod(Pod& pod);
  // Once after a batch of pods: their selectors may read labels that earlier pods' profiles leave out.
  void refresh_profiles();

  Application& admit(Admission admission);
  void join(Pod& pod, Application& application);
  void leave(Pod& pod);
  // Continues where another engine was.
  void restore(Application& application, const ApplicationPast& past);

  // The changes of a pod's phase, apart from joining and leaving an application.
  void assume(Pod& pod, Node& node, Loan loan);
  void confirm(Pod& pod);
  void unassume(Pod& pod);
  void fail_start(Pod& pod);
  void end_back_off(Pod& pod);
  void follow_others_bind(Pod& pod, Node& node);

  // Keeps the pod's unit from preempting or holding room until then.
  static void pause_nominations(Pod& pod, Instant until);
  // One of the application's pods has been bound, and still holds its room.
  void forget_failed_starts(Application& application);
  void set_phase(Application& application, GangPhase phase);
  void set_room_since(Application& gang, Instant since);
  // Gives the member's task group the member's topology request.
  void adopt_topology_of(const Pod& member);

  // The changes of a pod group.
  void redeclare(Application& group, std::shared_ptr<const PodGroupSpec> spec);
  void set_waiting_minimum(Application& group, std::span<Pod* const> members, bool finishes_group);
  void set_admits_surplus(Application& group, bool admits);

 private:
  friend class DeviceSync;
  friend class Nominations;

  // Takes the pod out of every total, edits it, and puts it back. No total changes in any other way.
  void change(Pod& pod, absl::FunctionRef<void()> edit);
  // The same for all of an application's pods at once.
  void recount(Application& application, absl::FunctionRef<void()> edit);
  void move(Pod& pod, PodPhase phase, Node* node, Instant placed_at, Loan loan = {});
  void drop_from_application(Pod& pod) const;
  void end_nominations_of(const Application& application);
  void member_changed(Application& group, const Pod& pod, const PodBefore& before);
  void drop_kept_room(Application& group);
  void settle(Application& application);
  void count(Pod& pod);
  void uncount(Pod& pod);
  bool is_trusted_daemon(const PodSpec& pod) const;
  void refresh_trusted_daemons();
  void choose_group_again(Application& application);
  void protect_borrowers(const Application& application);
  void set_devices(Node& node, constraints::DeviceCounts devices);
  void capacity_changed();

  InternTables& tables_;
  QueueListener& listener_;
  Instant now_;
  bool standing_by_ = false;
  std::shared_ptr<const Configuration> configuration_;
  Journal journal_{now_};
  UsageMeter meter_;
  RunTimes run_times_;
  PodClaims pod_claims_{tables_.rules};
  DeviceSync device_sync_{*this};
  Pods pods_;
  Unadmitted unadmitted_;  // Ours that are in no application and on no node.
  Nodes nodes_;
  QueueTree queues_;
  Applications applications_;
  Nominations nominations_{*this};
  DisruptionBudgets disruption_budgets_;
  GroupObjects group_objects_;
  RunLimits run_limits_{group_objects_};
  LimitTimers limit_timers_;
  ExpectedWork expected_work_{queues_, run_times_, listener_};
  PastUse past_use_{queues_, tables_.resources, listener_};
  std::uint64_t changes_ = 0;
  std::uint32_t placements_ = 0;
  RequeueCounts requeues_;
};

}  // namespace alicorn::engine
