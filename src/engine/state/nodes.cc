#include "engine/state/nodes.h"

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "base/gpu_resources.h"

namespace alicorn::engine {
namespace {

HoldOnNode& hold_on(Node& node, Nomination* nomination) {
  const auto hold = std::ranges::find(node.holds, nomination, &HoldOnNode::nomination);
  return hold != node.holds.end() ? *hold : node.holds.emplace_back(HoldOnNode{.nomination = nomination});
}

void add_to_hold(Node& node, const Pod& pod) {
  HoldOnNode& hold = hold_on(node, pod.nomination);
  hold.size += *pod.size;
  ++hold.pods;
  if (pod.needs_whole_node()) ++hold.pods_needing_whole_node;
}

void remove_from_hold(Node& node, const Pod& pod) {
  const auto hold = std::ranges::find(node.holds, pod.nomination, &HoldOnNode::nomination);
  check(hold != node.holds.end(), "a pod gives up a node that it does not hold");
  hold->size -= *pod.size;
  if (pod.needs_whole_node()) --hold->pods_needing_whole_node;
  if (--hold->pods == 0) node.holds.erase(hold);
}

}  // namespace

const Node* Nodes::find(const std::string& name) const {
  const auto found = nodes_.find(name);
  return found == nodes_.end() ? nullptr : &found->second;
}

Node* Nodes::find(const std::string& name) {
  const auto found = nodes_.find(name);
  return found == nodes_.end() ? nullptr : &found->second;
}

Node& Nodes::named(const std::string& name) {
  if (Node* node = find(name)) return *node;
  const NodeId id = take_id();
  return nodes_.emplace(name, Node{.name = name, .id = id}).first->second;
}

std::vector<Node*> Nodes::by_name() {
  std::vector<Node*> sorted;
  sorted.reserve(nodes_.size());
  for (auto& [name, node] : nodes_) sorted.push_back(&node);
  std::ranges::sort(sorted, {}, &Node::name);
  return sorted;
}

void Nodes::set_spec(Node& node, std::shared_ptr<const NodeSpec> spec) {
  remove_capacity(node);
  const std::shared_ptr<const NodeSpec> before = std::exchange(node.spec, std::move(spec));
  if (before) --known_count_;
  if (node.known()) ++known_count_;
  add_capacity(node);
  listener_.node_changed(node, before.get());
}

void Nodes::set_devices(Node& node, constraints::DeviceCounts devices) {
  if (node.devices == devices) {
    listener_.held_room_changed(node);  // Other devices may suit other pods.
    return;
  }
  remove_capacity(node);
  node.devices = std::move(devices);
  add_capacity(node);
  listener_.node_changed(node, node.spec.get());
}

void Nodes::remove_capacity(Node& node) {
  if (!node.known()) return;
  const Resources extra_shares(node.devices->extra_shares, names_);
  extra_shares_ -= extra_shares;
  capacity_ += extra_shares;
  capacity_ -= node.capacity;
  node.free -= node.capacity;
  node.capacity = {};
  node.gpu_resources.clear();
}

void Nodes::add_capacity(Node& node) {
  if (!node.known()) return;
  node.capacity = Resources(node.spec->capacity, names_);
  if (node.has_devices()) node.capacity += Resources(node.devices->devices, names_);
  capacity_ += node.capacity;
  const Resources extra_shares(node.devices->extra_shares, names_);
  if (!extra_shares.empty()) node.capacity += extra_shares;
  extra_shares_ += extra_shares;
  node.free += node.capacity;
  for (const auto& [resource, amount] : node.capacity) {
    if (amount > 0 && is_gpu_resource(*resource)) node.gpu_resources.push_back(resource);
  }
}

void Nodes::charge(Pod& pod) {
  Node& node = *pod.node;
  node.pods.add(pod);
  (pod.spec->ours ? node.allocated : node.occupied) += *pod.size;
  node.free -= *pod.size;
  if (pod.frees_room()) node.leaving += *pod.size;
  if (pod.never_ends()) node.never_ending += *pod.size;
  if (pod.best_effort) ++node.best_effort_pods;
  listener_.pod_arrived(node, pod);
}

void Nodes::discharge(Pod& pod) {
  Node& node = *pod.node;
  check(node.pods.contains(pod), "a pod leaves a node that it is not on");
  node.pods.remove(pod);
  (pod.spec->ours ? node.allocated : node.occupied) -= *pod.size;
  node.free += *pod.size;
  if (pod.frees_room()) node.leaving -= *pod.size;
  if (pod.never_ends()) node.never_ending -= *pod.size;
  if (pod.best_effort) --node.best_effort_pods;
  listener_.pod_left(node, pod);
}

void Nodes::add_nomination(Pod& pod) {
  Node& node = *pod.nominated_node;
  node.nominees.push_back(&pod);
  if (!pod.nomination->is_imminent()) add_to_hold(node, pod);
  if (pod.nomination->takes_room) {
    node.nominated += *pod.size;
    node.free -= *pod.size;
  }
  listener_.nomination_made(node, pod);
}

void Nodes::remove_nomination(Pod& pod) {
  Node& node = *pod.nominated_node;
  std::erase(node.nominees, &pod);
  if (!pod.nomination->is_imminent()) remove_from_hold(node, pod);
  if (pod.nomination->takes_room) {
    node.nominated -= *pod.size;
    node.free += *pod.size;
  }
  listener_.nomination_ended(node, pod);
}

void Nodes::add_kept_room(Nomination& hold) {
  for (const auto& [node, size] : hold.hold.kept) {
    hold_on(*node, &hold).size += size;
    listener_.held_room_changed(*node);
  }
}

void Nodes::remove_kept_room(const Nomination& hold) {
  for (const KeptRoom& room : hold.hold.kept) {
    std::erase_if(room.node->holds, [&](const HoldOnNode& there) { return there.nomination == &hold; });
    listener_.held_room_changed(*room.node);
  }
}

void Nodes::drop_if_unused(Node& node) {
  if (node.known() || !node.pods.empty() || !node.nominees.empty()) return;
  spare_ids_.push_back(node.id);
  nodes_.erase(nodes_.find(node.name));
}

NodeId Nodes::take_id() {
  if (spare_ids_.empty()) return static_cast<NodeId>(nodes_.size());
  const NodeId id = spare_ids_.back();
  spare_ids_.pop_back();
  return id;
}

}  // namespace alicorn::engine
