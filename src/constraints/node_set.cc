#include "constraints/node_set.h"

#include <algorithm>

namespace alicorn::constraints {
namespace {

std::uint64_t bit_of(NodeId node) { return std::uint64_t{1} << (index_of(node) % 64); }

}  // namespace

SparseNodeSet::Word* SparseNodeSet::word_for(NodeId node) {
  const std::size_t index = index_of(node) / 64;
  Word* word = std::partition_point(words_.begin(), words_.end(), [&](const Word& w) { return w.index < index; });
  return word != words_.end() && word->index == index ? word : words_.insert(word, {.index = index});
}

void SparseNodeSet::add(NodeId node) { word_for(node)->bits |= bit_of(node); }

void SparseNodeSet::remove(NodeId node) {
  Word* word = word_for(node);
  word->bits &= ~bit_of(node);
  if (word->bits == 0) words_.erase(word);
}

std::uint64_t& NodeSet::word_at(std::size_t index) {
  if (index >= words_.size()) words_.resize(index + 1);
  return words_[index];
}

void NodeSet::add(NodeId node) { word_at(index_of(node) / 64) |= bit_of(node); }

void NodeSet::remove(NodeId node) { word_at(index_of(node) / 64) &= ~bit_of(node); }

std::size_t NodeSet::size() const {
  std::size_t count = 0;
  for (const std::uint64_t word : words_) count += std::popcount(word);
  return count;
}

bool NodeSet::is_within(const NodeSet& other) const {
  for (std::size_t i = 0; i < words_.size(); ++i) {
    if ((words_[i] & ~(i < other.words_.size() ? other.words_[i] : 0)) != 0) return false;
  }
  return true;
}

NodeSet& NodeSet::operator|=(const SparseNodeSet& other) {
  for (const auto& [index, bits] : other.words_) word_at(index) |= bits;
  return *this;
}

NodeSet& NodeSet::operator-=(const SparseNodeSet& other) {
  for (const auto& [index, bits] : other.words_) word_at(index) &= ~bits;
  return *this;
}

NodeSet& NodeSet::operator|=(const NodeSet& other) {
  for (std::size_t i = 0; i < other.words_.size(); ++i) word_at(i) |= other.words_[i];
  return *this;
}

NodeSet& NodeSet::operator&=(const NodeSet& other) {
  words_.resize(std::min(words_.size(), other.words_.size()));
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
  return *this;
}

NodeSet& NodeSet::operator-=(const NodeSet& other) {
  for (std::size_t i = 0; i < std::min(words_.size(), other.words_.size()); ++i) words_[i] &= ~other.words_[i];
  return *this;
}

}  // namespace alicorn::constraints
