#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <vector>

#include "config/queue_file.h"
#include "engine/state/node.h"

namespace alicorn::engine {

// The known nodes in the order of the node sort policy. They sit in small blocks, each with an upper bound on its
// nodes' free room, so that a search passes over full nodes a block at a time.
class NodeOrder {
 public:
  void set_policy(const NodeSortPolicy& policy, ResourceNames& names);
  // Adds, moves or removes the node, according to what it is now.
  void update(Node& node);

  Node& node(NodeId id) const { return *ranks_[index_of(id)].node; }
  // Null if no node in the cluster has that ID now.
  Node* find(NodeId id) const { return ranks_[index_of(id)].node; }
  bool precedes(const Node& a, const Node& b) const { return ranks_[index_of(a.id)] < ranks_[index_of(b.id)]; }

  bool packs_gpus() const { return packs_gpus_; }
  // Lower goes first. If GPUs are packed, their nodes come after all others, and those with the fewest free first.
  double score_of(const Node& node, const Resources& free) const;

  // The first node, whatever its room, that `accepts` agrees to.
  template <typename Accepts>
  Node* first(Accepts accepts) {
    return first(Resources(), accepts);
  }

  // The first node that `accepts` agrees to, of those that have room for `size` or have pods leaving.
  // With `from`, it starts at that node's block.
  template <typename Accepts>
  Node* first(const Resources& size, Accepts accepts, const Node* from = nullptr) {
    const auto start = from != nullptr ? block_for(ranks_[index_of(from->id)]) : blocks_.begin();
    for (Block& block : std::ranges::subrange(start, blocks_.end())) {
      if (!size.fits_in(block.most_free)) continue;
      bool any_had_room = false;
      for (const Rank& rank : block.ranks) {
        const bool has_room = size.fits_in(rank.node->free);
        if ((has_room || rank.has_pods_leaving) && accepts(*rank.node)) return rank.node;
        any_had_room |= has_room;
      }
      if (!any_had_room && !block.tight) block.tighten();
    }
    return nullptr;
  }

  // Visits the nodes in order, but for the blocks that `is_promising` rejects by the most room that a node of theirs
  // has once its leaving pods have gone.
  template <typename IsPromising, typename Visit>
  void for_each_promising(IsPromising is_promising, Visit visit) {
    for (Block& block : blocks_) {
      if (!block.tight && is_promising(block.most_free)) block.tighten();
      if (!is_promising(block.most_free)) continue;
      for (const Rank& rank : block.ranks) visit(*rank.node);
    }
  }

 private:
  struct Rank {
    double score = 0;
    Node* node = nullptr;
    // Most scores tie, and this spares reading the names. It rises with the name, but is 0 for a recent node.
    std::uint32_t ordinal = 0;
    bool has_pods_leaving = false;  // A copy, which spares a search a cache miss for each full node.

    bool operator<(const Rank& other) const {
      if (score != other.score) return score < other.score;
      return ordinal != 0 && other.ordinal != 0 ? ordinal < other.ordinal : node->name < other.node->name;
    }
  };
  struct Weight {
    ResourceName resource;
    double weight = 0;
    Amount best_effort_use = 0;  // What a pod counts for that asks for neither CPU nor memory.
  };
  struct Block {
    std::vector<Rank> ranks;  // Sorted, and never empty.
    Resources most_free;  // At least each node's room once its leaving pods have gone. Lowered only when a search finds
                          // it too high.
    bool tight = false;
    void cover(const Rank& rank);
    void tighten();
  };
  static constexpr std::size_t kMaxBlockSize = 64;

  std::vector<Block>::iterator block_for(const Rank& rank);
  void number_nodes();
  void insert(const Rank& rank);
  void erase(const Rank& rank);

  bool binpacking_ = false;
  bool packs_gpus_ = false;
  std::vector<Weight> weights_;
  std::vector<Block> blocks_;
  std::vector<Rank> ranks_;  // By NodeId: where each node is filed. No node, if it is not.
  std::size_t updates_unnumbered_ = 0;
};

}  // namespace alicorn::engine
