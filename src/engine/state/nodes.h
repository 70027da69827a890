#pragma once

#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "engine/state/listeners.h"
#include "engine/state/node.h"

namespace alicorn::engine {

// Whether a pod that waits for this one's room would wait for ever. The placeholders of a forming gang count, or the
// gang and a reservation could each wait for the other.
bool never_ends(const Pod& pod);

// The nodes, and what is charged to each.
class Nodes {
 public:
  Nodes(ResourceNames& names, NodeListener& listener) : names_(names), listener_(listener) {}

  Node* find(const std::string& name);
  // Makes a record if there is none, which then needs a spec or a pod.
  Node& named(const std::string& name);
  std::vector<Node*> by_name();
  std::size_t known_count() const { return known_count_; }
  const Resources& capacity() const { return capacity_; }

  // A null spec takes the node out of the cluster.
  void set_spec(Node& node, std::shared_ptr<const NodeSpec> spec);
  void charge(Pod& pod);
  void discharge(Pod& pod);
  void add_nomination(Pod& pod);
  void remove_nomination(Pod& pod);
  void drop_if_unused(Node& node);

 private:
  NodeId take_id();

  ResourceNames& names_;
  NodeListener& listener_;
  absl::node_hash_map<std::string, Node> nodes_;
  std::vector<NodeId> spare_ids_;
  std::size_t known_count_ = 0;
  Resources capacity_;
};

}  // namespace alicorn::engine
