#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <string>

#include "engine/search/fragmentation.h"
#include "engine/search/node_log.h"

namespace alicorn::engine {

// The nodes that have free GPUs, grouped by their room, so that a search weighs a thousand empty nodes as one.
class GpuNodes {
 public:
  using Groups = std::map<GpuRoom, absl::btree_map<std::string, Node*>>;  // Each by name.

  explicit GpuNodes(const constraints::Devices& devices) : devices_(devices) {}

  // It follows the log only when asked, so pods that never need it do not pay for it.
  const Groups& groups(const NodeLog& changes);
  void remove(const Node& node);

 private:
  GpuRoom room_of(const Node& node) const;

  const constraints::Devices& devices_;
  Groups groups_;
  absl::flat_hash_map<NodeId, Groups::iterator> by_node_;
  std::uint64_t changes_seen_ = 0;
};

}  // namespace alicorn::engine
