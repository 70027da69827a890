#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/sorted_map.h"
#include "model/node.h"

namespace alicorn {

// An operator that this version does not know matches nothing.
enum class Operator : std::uint8_t { In, NotIn, Exists, DoesNotExist, Gt, Lt, Unknown };

struct Requirement {
  std::string key;
  Operator op = Operator::In;
  std::vector<std::string> values;

  bool operator==(const Requirement&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Requirement& r) {
    return Hash::combine(std::move(hash), r.key, r.op, r.values);
  }
};

struct NodeSelectorTerm {
  std::vector<Requirement> labels;  // matchExpressions
  std::vector<Requirement> fields;  // matchFields

  bool operator==(const NodeSelectorTerm&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const NodeSelectorTerm& term) {
    return Hash::combine(std::move(hash), term.labels, term.fields);
  }
};

struct Toleration {
  std::string key;                    // Empty: every key.
  std::optional<std::string> value;   // Unset: every value, which is the operator Exists.
  std::optional<TaintEffect> effect;  // Unset: every effect.

  bool operator==(const Toleration&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Toleration& t) {
    return Hash::combine(std::move(hash), t.key, t.value.value_or(""));
  }
};

// What a pod asks of a node's own properties, whatever runs there.
struct NodeFilterSpec {
  StringMap selector;
  std::optional<std::vector<NodeSelectorTerm>> affinity;  // One term must hold. Unset asks nothing.
  std::vector<Toleration> tolerations;
  std::string required_node;          // Only a DaemonSet's pod has one.
  std::vector<std::string> features;  // The node must declare all of these.

  bool operator==(const NodeFilterSpec&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const NodeFilterSpec& f) {
    if (f.affinity) hash = Hash::combine(std::move(hash), *f.affinity);
    return Hash::combine(std::move(hash), f.selector, f.tolerations, f.required_node, f.features);
  }
};

}  // namespace alicorn
