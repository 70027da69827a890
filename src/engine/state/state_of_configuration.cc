// The changes that a new queue file, new settings or a namespace's quota make to the state.

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/state/accounts.h"
#include "engine/state/state.h"
#include "engine/state/totals.h"

namespace alicorn::engine {
namespace {

// All that Settings::trusts_daemon_sets_in reads.
auto trusted_namespaces(const Configuration& configuration) {
  return std::tie(configuration.settings.daemon_set_namespaces, configuration.settings.own_namespace);
}

}  // namespace

void State::configure(std::shared_ptr<const Configuration> configuration) {
  const bool same_queues = configuration_ && configuration_->queues == configuration->queues;
  const bool same_trust = configuration_ && trusted_namespaces(*configuration_) == trusted_namespaces(*configuration);
  configuration_ = std::move(configuration);
  if (!same_trust) refresh_trusted_daemons();
  rules().devices().classes.set_resources(configuration_->settings.device_classes);
  requeue(Requeue::ConfigurationChanged);
  if (same_queues) return;

  absl::flat_hash_set<const Application*> lent_on_guesses;
  for (const Application* application : applications_.by_id()) {
    if (application->queue->properties.lends_on_guesses) lent_on_guesses.insert(application);
  }
  queues_.configure(configuration_->queues);
  for (Application* application : applications_.by_id()) {
    if (accounts::lost_group_limit(*application)) choose_group_again(*application);
    protect_borrowers(*application);
    // The classes of its pods depend on that.
    if (application->queue->properties.lends_on_guesses != lent_on_guesses.contains(application))
      recount(*application, [] {});
  }
  for (Queue* queue : queues_.all()) accounts::refresh_limits(*queue, tables_.resources);
  expected_work_.make_due();
  for (Application* application : applications_.by_id()) {
    expected_work_.update(*application, now_);
    listener_.application_changed(*application);
  }
}

bool State::is_trusted_daemon(const PodSpec& pod) const {
  return !pod.node_filter->required_node.empty() && !pod.membership->pod_group && configuration_ &&
         configuration_->settings.trusts_daemon_sets_in(pod.namespace_name);
}

void State::refresh_trusted_daemons() {
  std::vector<Pod*> outdated;
  pods_.for_each([&](Pod& pod) {
    if (pod.trusted_daemon != is_trusted_daemon(*pod.spec)) outdated.push_back(&pod);
  });
  std::ranges::sort(outdated, OldestFirst());
  for (Pod* pod : outdated) {
    nominations_.end_for(*pod);
    change(*pod, [&] { pod->trusted_daemon = !pod->trusted_daemon; });
  }
}

void State::protect_borrowers(const Application& application) {
  if (allows_preemption_in(*application.queue)) return;
  for (Pod* pod : application.pods.copy()) {
    if (pod->loan.due() != kNever) change(*pod, [&] { pod->loan.is_in_protected_queue = true; });
  }
}

void State::choose_group_again(Application& application) {
  for (const Pod* pod : application.pods) {
    if (pod->is_nominated_for(NominationKind::Hold)) nominations_.end_for(*pod);
  }
  if (application.pod_group) drop_kept_room(application);
  const bool had_slot = application.has_slot;
  totals::set_has_slot(application, false);
  journal_.group_linked(application, RecordChange::Remove);
  recount(application, [&] {
    accounts::close(application);
    accounts::open(application, tables_.resources);
  });
  journal_.group_linked(application, RecordChange::Set);
  totals::set_has_slot(application, had_slot);
  listener_.application_changed(application);
}

void State::apply_namespace_quota(const NamespaceSpec& space) {
  const auto is_from_there = [&](const Application* a) { return a->namespace_name() == space.name; };
  for (Queue* queue : queues_.all()) {
    if (queue->config) continue;
    if (queue->quota_namespace == space.name || std::ranges::any_of(queue->applications, is_from_there)) {
      queues_.apply_namespace_quota(*queue, space);
    }
  }
  requeue(Requeue::NamespaceChanged);
}

}  // namespace alicorn::engine
