#include "engine/state/state.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/state/accounts.h"
#include "engine/state/totals.h"

namespace alicorn::engine {
namespace {

// Most updates only report progress, and change nothing that is counted or indexed.
bool counts_the_same(const Pod& pod, const PodSpec& next) {
  const PodSpec& spec = *pod.spec;
  if (spec.requests != next.requests || spec.labels != next.labels || spec.deleting != next.deleting) return false;
  if (spec.peer_rules != next.peer_rules || spec.volumes != next.volumes) return false;
  return pod.node != nullptr || (spec.node_filter == next.node_filter && spec.unsupported == next.unsupported);
}

}  // namespace

State::State(Vocabulary& vocabulary, QueueListener& queue_listener, NodeListener& node_listener)
    : vocabulary_(vocabulary),
      listener_(queue_listener),
      nodes_(vocabulary.resources, node_listener),
      queues_(vocabulary.resources, queue_listener),
      applications_(vocabulary.resources, queues_) {}

void State::advance_to(Instant now) { now_ = std::max(now_, now); }

void State::configure(std::shared_ptr<const Configuration> configuration) {
  const bool same_queues = configuration_ && configuration_->queues == configuration->queues;
  configuration_ = std::move(configuration);
  if (same_queues) return;

  queues_.configure(configuration_->queues);
  for (Application* application : applications_.by_id()) {
    if (accounts::lost_group_limit(*application)) choose_group_again(*application);
  }
  for (Queue* queue : queues_.all()) accounts::refresh_limits(*queue, vocabulary_.resources);
  note_relief();
}

void State::choose_group_again(Application& application) {
  const bool counted = application.counts_in_accounts;
  totals::set_counts_in_accounts(application, false);
  for (Pod* pod : application.pods) uncount(*pod);
  accounts::close(application);
  accounts::open(application, vocabulary_.resources);
  for (Pod* pod : application.pods) count(*pod);
  totals::set_counts_in_accounts(application, counted);
  listener_.application_changed(application);
}

void State::set_node(Node& node, std::shared_ptr<const NodeSpec> spec) {
  nodes_.set_spec(node, std::move(spec));
  nodes_.drop_if_unused(node);
  queues_.set_capacity(nodes_.capacity());
  note_relief();
}

void State::apply_namespace_quota(const NamespaceSpec& space) {
  const auto is_from_there = [&](const Application* a) { return a->originator->namespace_name == space.name; };
  for (Queue* queue : queues_.all()) {
    if (queue->config) continue;
    if (queue->quota_namespace == space.name || std::ranges::any_of(queue->applications, is_from_there)) {
      queues_.apply_namespace_quota(*queue, space);
    }
  }
  note_relief();
}

Pod& State::add_pod(const PodSpecPtr& spec) { return pods_.add(spec, size_of(*spec), rules().occupant_of(*spec)); }

void State::update_pod(Pod& pod, PodSpecPtr spec) {
  if (counts_the_same(pod, *spec)) {
    pod.spec = std::move(spec);
    return;
  }
  change(pod, [&] {
    pod.size = size_of(*spec);
    pod.occupant = rules().occupant_of(*spec);
    pod.spec = std::move(spec);
  });
}

void State::refresh_profiles() {
  constraints::Census& census = rules().census();
  if (!census.take_new_label_keys()) return;
  std::vector<Pod*> outdated;
  pods_.for_each([&](Pod& pod) {
    if (census.profile_of(*pod.spec) != pod.occupant.profile) outdated.push_back(&pod);
  });
  std::ranges::sort(outdated, OldestFirst());
  for (Pod* pod : outdated) change(*pod, [&] { pod->occupant.profile = census.profile_of(*pod->spec); });
}

void State::remove_pod(Pod& pod) {
  change(pod, [&] {
    if (pod.application != nullptr) pod.application->pods.remove(pod);
    pod.application = nullptr;
    pod.node = nullptr;
  });
  pods_.erase(pod);
}

Application& State::admit(Admission admission) {
  if (admission.space->quota != Quota{}) note_relief();
  return applications_.admit(std::move(admission), now_);
}

void State::join(Pod& pod, Application& application) {
  applications_.pod_joins(application, *pod.spec, now_);
  change(pod, [&] {
    application.pods.add(pod);
    pod.application = &application;
  });
}

void State::leave(Pod& pod) {
  change(pod, [&] {
    pod.application->pods.remove(pod);
    pod.application = nullptr;
  });
}

void State::move(Pod& pod, Node* node, Instant placed_at) {
  change(pod, [&] {
    pod.node = node;
    pod.placed_at = placed_at;
    pod.paused = false;
  });
}

void State::set_paused(Pod& pod, bool paused) {
  change(pod, [&] { pod.paused = paused; });
}

template <typename Edit>
void State::change(Pod& pod, Edit edit) {
  Application* const application_before = pod.application;
  Node* const node_before = pod.node;
  uncount(pod);
  edit();
  count(pod);

  ++changes_;
  if (node_before != nullptr) {
    nodes_.drop_if_unused(*node_before);
    note_relief();
  }
  if (Application* application = pod.application != nullptr ? pod.application : application_before) {
    applications_.settle(*application, now_);
    listener_.application_changed(*application);
    if (application->pods.empty()) note_relief();
  }
}

void State::count(Pod& pod) {
  if (pod.node != nullptr) nodes_.charge(pod);
  if (pod.application == nullptr) return;
  if (pod.node != nullptr) {
    totals::add_used(pod);
  } else {
    totals::add_pending(pod);
    if (!pod.paused) listener_.pod_starts_waiting(pod);
  }
}

void State::uncount(Pod& pod) {
  if (pod.node != nullptr) nodes_.discharge(pod);
  if (pod.application == nullptr) return;
  if (pod.node != nullptr) {
    totals::remove_used(pod);
  } else {
    if (!pod.paused) listener_.pod_stops_waiting(pod);
    totals::remove_pending(pod);
  }
}

Size State::size_of(const PodSpec& spec) {
  return vocabulary_.sizes.intern(Resources(spec.requests, vocabulary_.resources));
}

void State::note_relief() {
  ++changes_;
  ++reliefs_;
}

}  // namespace alicorn::engine
