#include "engine/search/node_index.h"

#include <algorithm>
#include <utility>

#include "constraints/devices/device_faults.h"
#include "constraints/peers/pod_affinity.h"
#include "constraints/peers/topology_spread.h"
#include "engine/search/trial.h"

namespace alicorn::engine {
namespace {

constraints::Candidate candidate_of(const Shape& shape, When when = When::Now) {
  return {
      .filter = shape->filter, .constraints = shape->constraints, .counters = shape.attached().counters, .when = when};
}

}  // namespace

void NodeIndex::set_policy(const NodeSortPolicy& policy, ResourceNames& names) {
  order_.set_policy(policy, names);
  ++policies_set_;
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

NodeIndex::Checks NodeIndex::checks_for(const Shape& shape, const constraints::Trial& trial, When when) {
  return rules_.prepare(candidate_of(shape, when), trial);
}

constraints::PodScores NodeIndex::scores_for(const Shape& shape, const constraints::Trial& trial) {
  return rules_.scores(candidate_of(shape), trial);
}

const std::optional<constraints::ClaimFault>& NodeIndex::failing_selector_of(const Shape& shape) {
  auto& [version, fault] = shape.attached().failing_selector;
  if (std::exchange(version, rules_.devices().version) != rules_.devices().version)
    fault = constraints::find_failing_selector(*shape->constraints.devices, rules_.devices());
  return fault;
}

std::optional<constraints::ClaimFault> NodeIndex::failing_selector_on(const Shape& shape, const Node& node) const {
  return constraints::find_failing_selector(*shape->constraints.devices, rules_.devices(), node.id);
}

constraints::NodeCheck NodeIndex::affinity_without_preemptors(const Shape& shape, const constraints::Trial& trial) {
  return constraints::prepare_affinity_without_preemptors(candidate_of(shape), rules_.pod_labels(), trial);
}

bool NodeIndex::allows(const Shape& shape, const Node& node, const constraints::Trial& trial, When when) {
  const Checks checks = checks_for(shape, trial, when);
  return checks && !checks->refusal(node.id);
}

bool NodeIndex::peers_close_all_nodes(const Shape& shape) {
  return shape->constraints.rules &&
         constraints::closes_all_nodes(candidate_of(shape), admitted(shape), rules_.pod_labels());
}

bool NodeIndex::rules_close_no_node(const Shape& shape) { return rules_.close_no_node(candidate_of(shape)); }

constraints::PodLabelIndex::Counts NodeIndex::spread_counts(const Shape& shape, std::size_t nth) {
  return rules_.pod_labels().counts(constraints::watch_spread(candidate_of(shape), rules_.pod_labels()) [nth], {});
}

bool NodeIndex::minds_other_pods(const Shape& shape, const constraints::Trial& trial) {
  const Checks checks = checks_for(shape, trial);
  return !checks || !checks->is_filter_alone();
}

bool NodeIndex::meets_pod_affinity(const Shape& shape, const Node& node, const constraints::Trial& trial) {
  const constraints::NodeCheck refusal = affinity_without_preemptors(shape, trial);
  return !refusal || !refusal(node.id);
}

const absl::btree_set<NodeId>& NodeIndex::held_nodes() {
  follow_changes();
  return held_;
}

const Resources& NodeIndex::overcommitment() {
  follow_changes();
  return excess_;
}

void NodeIndex::follow_changes() {
  for (const Node* node : changes_.since(std::exchange(changes_followed_, changes_.count()))) {
    node->holds.empty() ? void(held_.erase(node->id)) : void(held_.insert(node->id));
    forget_excess_of(node->id);
    for (const auto& [resource, free] : node->free) {
      if (free >= 0) continue;
      excess_by_node_[node->id].add(resource, -free);
      excess_.add(resource, -free);
    }
  }
}

void NodeIndex::forget_excess_of(NodeId node) {
  if (const auto excess = excess_by_node_.extract(node)) excess_ -= excess.mapped();
}

void NodeIndex::follow_storage() {
  rules_.take_storage_gains().for_each([this](NodeId id) { note_gain(order_.node(id)); });
}

void NodeIndex::node_changed(Node& node, const NodeSpec* before) {
  rules_.node_changed(node.id, before, node.spec.get());
  ++lasting_changes_;
  order_.update(node);
  gpu_nodes_.remove(node);
  held_.erase(node.id);  // The log omits a node that has gone.
  forget_excess_of(node.id);
  note_gain(node);
}

// The rules see the member in place of a placeholder that is being replaced, or they would count both.
void NodeIndex::pod_arrived(Node& node, const Pod& pod) {
  if (pod.deletion != DeletionReason::Replaced) rules_.apply(arrival_of(pod, node));
  if (pod.deletion != DeletionReason::Replaced && pod.node != nullptr) gpu_demand_.add(pod);
  if (pod.never_ends()) ++lasting_changes_;
  order_.update(node);
  changes_.note(node);
}

void NodeIndex::pod_left(Node& node, const Pod& pod) {
  if (pod.deletion != DeletionReason::Replaced) rules_.apply(departure_of(pod, node));
  gpu_demand_.remove(pod);
  if (pod.never_ends()) ++lasting_changes_;
  order_.update(node);
  note_gain(node);
}

void NodeIndex::nomination_made(Node& node, const Pod& pod) {
  if (pod.nomination->is_imminent() && pod.constraints.devices) keep_devices(node, pod);
  if (pod.nomination->is_imminent()) pod_arrived(node, pod);
  changes_.note(node);
  if (pod.is_nominated_for(NominationKind::Preemption)) rules_.pod_labels().apply_to_preemptors(arrival_of(pod, node));
}

void NodeIndex::nomination_ended(Node& node, const Pod& pod) {
  if (pod.nomination->is_imminent()) pod_left(node, pod);
  if (pod.constraints.devices) rules_.device_rule().stop_keeping_for(pod.constraints);
  if (pod.is_nominated_for(NominationKind::Preemption))
    rules_.pod_labels().apply_to_preemptors(departure_of(pod, node));
  note_gain(node);
}

// Its size keeps a number of devices for the nominee. This keeps ones that will do.
void NodeIndex::keep_devices(const Node& node, const Pod& nominee) {
  constraints::Trial trial;
  for (const Pod* pod : node.pods) {
    const bool goes = pod->frees_room() || pod->awaited_by == nominee.nomination;
    if (goes && pod->deletion != DeletionReason::Replaced) trial.add(departure_of(*pod, node));
  }
  rules_.device_rule().keep_for(nominee.constraints, node.id, trial);
}

void NodeIndex::note_gain(Node& node) {
  gains_.note(node);
  changes_.note(node);
}

}  // namespace alicorn::engine
