#pragma once

#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "engine/state/listeners.h"
#include "engine/state/node.h"

namespace alicorn::engine {

inline bool is_best_effort(const PodSpec& pod) {
  return pod.ours && !pod.requests->contains(kMemory) && !pod.requests->contains(kVcore);
}

// The nodes, and what is charged to each.
class Nodes {
 public:
  Nodes(ResourceNames& names, NodeListener& listener) : names_(names), listener_(listener) {}

  Node* find(const std::string& name);
  const Node* find(const std::string& name) const;
  // Makes a record if there is none, which then needs a spec or a pod.
  Node& named(const std::string& name);
  std::vector<Node*> by_name();
  // In no particular order, so not for decisions.
  template <typename Visit>
  void for_each_known(Visit visit) const {
    for (const auto& [name, node] : nodes_) {
      if (node.known()) visit(node);
    }
  }
  std::size_t known_count() const { return known_count_; }
  // It counts a device once, however many may share it. The second is the rest of the nodes' capacities.
  const Resources& capacity() const { return capacity_; }
  const Resources& extra_shares() const { return extra_shares_; }

  // A null spec takes the node out of the cluster.
  void set_spec(Node& node, std::shared_ptr<const NodeSpec> spec);
  void set_devices(Node& node, constraints::DeviceCounts devices);
  void charge(Pod& pod);
  void discharge(Pod& pod);
  void add_nomination(Pod& pod);
  void remove_nomination(Pod& pod);
  void add_kept_room(Nomination& hold);
  void held_room_changed(Node& node) { listener_.held_room_changed(node); }
  void remove_kept_room(const Nomination& hold);
  void drop_if_unused(Node& node);

 private:
  void add_capacity(Node& node);
  void remove_capacity(Node& node);
  NodeId take_id();

  ResourceNames& names_;
  NodeListener& listener_;
  absl::node_hash_map<std::string, Node> nodes_;
  std::vector<NodeId> spare_ids_;
  std::size_t known_count_ = 0;
  Resources capacity_;
  Resources extra_shares_;
};

}  // namespace alicorn::engine
