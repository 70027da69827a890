#include "engine/search/node_index.h"

#include <utility>

#include "constraints/peers/pod_affinity.h"
#include "engine/search/trial.h"

namespace alicorn::engine {
namespace {

constraints::Candidate candidate_of(const Shape& shape) {
  return {.filter = shape->filter, .constraints = shape->constraints, .counters = shape.attached().counters};
}

}  // namespace

void NodeIndex::set_policy(const NodeSortPolicy& policy, ResourceNames& names) {
  order_.set_policy(policy, names);
  order_.first([this](Node& node) {
    changes_.note(node);
    return false;
  });
}

Shape NodeIndex::shape_of(const Pod& pod) {
  return shapes_.intern(ShapeKey{.size = pod.size,
                                 .filter = rules_.filters().intern(*pod.spec->node_filter),
                                 .constraints = pod.constraints,
                                 .unsupported = *pod.spec->unsupported});
}

NodeIndex::Checks NodeIndex::checks_for(const Shape& shape, const constraints::Trial& trial) {
  return rules_.prepare(candidate_of(shape), trial);
}

constraints::NodeCheck NodeIndex::affinity_without_preemptors(const Shape& shape, const constraints::Trial& trial) {
  if (preemptors_undone_.empty() || !shape->constraints.rules || shape->constraints.rules->affinity.empty()) return {};
  constraints::Trial without(trial);
  for (const auto& [serial, move] : preemptors_undone_) without.add(move);
  return constraints::prepare_pod_affinity(candidate_of(shape), rules_.pod_labels(), without);
}

bool NodeIndex::allows(const Shape& shape, const Node& node, const constraints::Trial& trial) {
  const Checks checks = checks_for(shape, trial);
  return checks && !checks->refusal(node.id);
}

bool NodeIndex::meets_pod_affinity(const Shape& shape, const Node& node, const constraints::Trial& trial) {
  const constraints::NodeCheck refusal = affinity_without_preemptors(shape, trial);
  return !refusal || !refusal(node.id);
}

const Resources& NodeIndex::free_in_all() {
  if (std::exchange(changes_summed_, changes_.count()) == changes_.count()) return free_in_all_;
  free_in_all_ = {};
  order_.first([this](const Node& node) {
    for (const auto& [resource, free] : node.free) {
      if (free > 0) free_in_all_.add(resource, free);
    }
    return false;
  });
  return free_in_all_;
}

void NodeIndex::node_changed(Node& node, const NodeSpec* before) {
  rules_.filters().node_changed(node.id, before, node.spec.get());
  ++lasting_changes_;
  order_.update(node);
  note_gain(node);
}

// The rules see the member in place of a placeholder that is being replaced, or they would count both.
void NodeIndex::pod_arrived(Node& node, const Pod& pod) {
  if (pod.deletion != DeletionReason::Replaced) rules_.apply(arrival_of(pod, node));
  if (pod.never_ends()) ++lasting_changes_;
  order_.update(node);
  changes_.note(node);
}

void NodeIndex::pod_left(Node& node, const Pod& pod) {
  if (pod.deletion != DeletionReason::Replaced) rules_.apply(departure_of(pod, node));
  if (pod.never_ends()) ++lasting_changes_;
  order_.update(node);
  note_gain(node);
}

void NodeIndex::nomination_made(Node& node, const Pod& pod) {
  if (pod.nomination->is_imminent()) pod_arrived(node, pod);
  changes_.note(node);
  if (pod.is_nominated_for(NominationKind::Preemption)) preemptors_undone_[pod.serial] = departure_of(pod, node);
}

void NodeIndex::nomination_ended(Node& node, const Pod& pod) {
  if (pod.nomination->is_imminent()) pod_left(node, pod);
  preemptors_undone_.erase(pod.serial);
  note_gain(node);
}

void NodeIndex::note_gain(Node& node) {
  gains_.note(node);
  changes_.note(node);
}

}  // namespace alicorn::engine
