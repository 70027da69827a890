#pragma once

#include <absl/container/btree_map.h>

#include <array>
#include <cstdint>

#include "engine/admission/admitter.h"
#include "engine/admission/counted_resources.h"
#include "engine/commit/binder.h"
#include "engine/commit/evictor.h"
#include "engine/commit/status_writer.h"
#include "engine/gangs/pod_group_controller.h"
#include "engine/report/wait_events.h"
#include "engine/state/state.h"
#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::engine {

// Makes the state follow what the API server says of its objects. Start-up, a relist and the steady
// state all run these same handlers.
class Observer {
 public:
  Observer(State& state, Admitter& admitter, Binder& binder, StatusWriter& statuses, Evictor& evictor,
           PodGroupController& pod_groups, WaitEvents& wait_events, Effects& out)
      : state_(state),
        admitter_(admitter),
        binder_(binder),
        statuses_(statuses),
        evictor_(evictor),
        pod_groups_(pod_groups),
        wait_events_(wait_events),
        out_(out) {}

  bool synced() const;

  void apply(const ListStarted& fact);
  void apply(const Synced& fact);
  void apply(const NamespaceSeen& fact);
  void apply(const NamespaceGone& fact);
  void apply(const NodeSeen& fact);
  void apply(const NodeGone& fact);
  void apply(const PodSeen& fact);
  void apply(const PodGone& fact);
  void apply(const MemberSucceeded& fact);
  void apply(const PodGroupSeen& fact);
  void apply(const PodGroupGone& fact) { groups_changed(state_.group_objects().apply(fact)); }
  void apply(const JobSeen& fact);
  void apply(const JobGone& fact);
  void apply(const StorageSeen& fact);
  void apply(const StorageGone& fact);
  void apply(const DeviceObjectSeen& fact) { state_.device_sync().seen(fact.object); }
  void apply(const DeviceObjectGone& fact) { state_.device_sync().gone(fact.source, fact.key); }
  void apply(const SparkJobSeen& fact);
  void apply(const SparkJobGone& fact);
  void apply(const PriorityClassSeen& fact) { state_.disruption_budgets().seen(*fact.spec); }
  void apply(const PriorityClassGone& fact) { state_.disruption_budgets().class_gone(fact.name); }
  void apply(const DisruptionBudgetSeen& fact) { state_.disruption_budgets().seen(fact.spec); }
  void apply(const DisruptionBudgetGone& fact) {
    state_.disruption_budgets().budget_gone({fact.namespace_name, fact.name});
  }

 private:
  struct Listing {
    std::uint32_t number = 0;
    bool complete = false;
  };
  Listing& listing(Source source) { return listings_.at(static_cast<std::size_t>(source)); }

  void namespaces_may_have_gone();
  void namespace_labels_changed();
  void drop_unlisted_nodes();
  void drop_unlisted_pods();
  void drop_unlisted_jobs();
  void remove(Node& node);
  Pod& add(const PodSpecPtr& spec);
  void update(Pod& pod, const PodSpecPtr& whole);
  void count_requests_again();
  void follow_binding(Pod& pod);
  void remove(Pod& pod, Ending ending = {}, PodEnd end = PodEnd::Other);
  void groups_changed(const GroupObjects::Keys& keys);

  State& state_;
  Admitter& admitter_;
  Binder& binder_;
  StatusWriter& statuses_;
  Evictor& evictor_;
  PodGroupController& pod_groups_;
  WaitEvents& wait_events_;
  Effects& out_;
  std::array<Listing, kSources.size()> listings_;
  CountedResources resources_;
  // The pods whose requests are not all counted, as they really are, by serial. A node may yet list what they ask for.
  absl::btree_map<std::uint64_t, PodSpecPtr> partly_counted_;
};

}  // namespace alicorn::engine
