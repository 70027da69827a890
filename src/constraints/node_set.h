#pragma once

#include <absl/container/inlined_vector.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace alicorn::constraints {

// A small number that stands for a node while it is in the cluster. Later another node may get it.
enum class NodeId : std::uint32_t {};

constexpr std::size_t index_of(NodeId node) { return static_cast<std::size_t>(node); }

// The nodes that have some label or taint. Only the words with a bit set are kept, since most labels, such as a host
// name, are on few nodes.
class SparseNodeSet {
 public:
  void add(NodeId node);
  void remove(NodeId node);
  bool empty() const { return words_.empty(); }

 private:
  friend class NodeSet;
  struct Word {
    std::size_t index = 0;
    std::uint64_t bits = 0;
  };
  Word* word_for(NodeId node);

  absl::InlinedVector<Word, 1> words_;  // By index.
};

// One bit for each node.
class NodeSet {
 public:
  void add(NodeId node);
  void remove(NodeId node);
  bool contains(NodeId node) const {
    const std::size_t word = index_of(node) / 64;
    return word < words_.size() && ((words_[word] >> (index_of(node) % 64)) & 1U) != 0;
  }
  std::size_t size() const;
  bool is_within(const NodeSet& other) const;

  NodeSet& operator|=(const SparseNodeSet& other);
  NodeSet& operator-=(const SparseNodeSet& other);
  NodeSet& operator|=(const NodeSet& other);
  NodeSet& operator&=(const NodeSet& other);
  NodeSet& operator-=(const NodeSet& other);

  // By representation: the same nodes may compare unequal after different histories.
  bool operator==(const NodeSet&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const NodeSet& set) {
    return Hash::combine(std::move(hash), set.words_);
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
        visit(static_cast<NodeId>((word * 64) + std::countr_zero(bits)));
      }
    }
  }

 private:
  std::uint64_t& word_at(std::size_t index);

  std::vector<std::uint64_t> words_;
};

}  // namespace alicorn::constraints
