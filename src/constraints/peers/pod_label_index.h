#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "constraints/node_filters.h"
#include "constraints/peers/domain_counts.h"
#include "constraints/peers/label_index.h"
#include "constraints/pod_constraints.h"
#include "constraints/trial.h"
#include "model/namespace.h"
#include "model/pod.h"

namespace alicorn::constraints {

// Which pods to count, by which domains.
struct DomainCounterKey {
  std::vector<PodSelector> selectors;  // At least one, and all must match.
  std::string topology_key;
  bool skips_preemptors = false;
  // These narrow it for topology spread.
  bool skips_terminating = false;
  std::vector<std::string> required_keys;
  NodeFilter matching;    // If set, only nodes that its selector and affinity match.
  NodeFilter tolerating;  // If set, only nodes whose taints it tolerates.

  bool operator==(const DomainCounterKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const DomainCounterKey& v) {
    return Hash::combine(std::move(hash), v.selectors, v.topology_key, v.required_keys, v.matching, v.tolerating);
  }
};

struct DomainCounterState {
  std::shared_ptr<DomainCounts> counts;  // As of `epoch`.
  std::uint64_t epoch = 0;
  std::uint64_t changes = 0;
  bool skips_preemptors = false;  // As in its key.
  LabelIndex<DomainCounterKey, DomainCounterState>::Registration registration;
};
using DomainCounter = Interned<DomainCounterKey, DomainCounterState>;

// The labels that selectors have come to read. The profiles that were made before may lack them.
class NewLabelKeys {
 public:
  bool empty() const { return by_scope_.empty(); }
  bool may_change(const Profile& profile, const PodSpec& pod) const;

 private:
  friend class PodLabelIndex;
  std::map<std::string, std::set<std::string>, std::less<>> by_scope_;  // A namespace, or "*" for all.
};

// Knows where the pods of each profile are, and keeps from that the counts per domain that waiting pods ask for. A
// placement updates the counts that it touches. A change to a node or namespace starts a new epoch, in which each is
// made afresh when it is next needed.
class PodLabelIndex {
 public:
  using Counts = std::shared_ptr<const DomainCounts>;

  PodLabelIndex(const NodeFilters& nodes, const Namespaces& namespaces) : nodes_(nodes), namespaces_(namespaces) {}

  PeerRules rules_of(const PodSpec& pod);
  Profile profile_of(const PodSpec& pod);
  NewLabelKeys take_new_label_keys() { return std::exchange(new_label_keys_, {}); }
  std::size_t interned_count() const { return profiles_.size() + rules_.size(); }

  void apply(const Move& move);
  // As well as apply(), for a pod that only waits on that node for its victims.
  void apply_to_preemptors(const Move& move);
  bool has_preemptors() const { return preemptors_ != 0; }
  void namespaces_changed() { ++namespace_version_; }
  // Grows with every change to any count.
  std::uint64_t changes() const { return changes_ + epoch(); }

  bool selects(const PodSelector& selector, const ProfileKey& pod) const;
  DomainCounter counter(DomainCounterKey key);
  Counts counts(const DomainCounter& counter, const Trial& trial);
  // For each anti-affinity term that selects the profile and that some placed pod has, where those pods are.
  std::vector<Counts> repelling(const Profile& profile, const Trial& trial);

  // After repelling(): differs from an earlier one if any of those pods has come or gone since.
  struct RepellingVersion {
    std::size_t terms = 0;
    std::uint64_t last_change = 0;
    bool operator==(const RepellingVersion&) const = default;
  };
  static RepellingVersion repelling_version(const Profile& profile);

  // Profiles keep the labels that the selector reads, for as long as `keys` holds them.
  void note_keys_of(const PodSelector& selector, std::vector<Interned<std::string>>& keys);
  std::uint64_t epoch() const { return 1 + nodes_.version() + namespace_version_; }
  std::shared_ptr<const Topology> topology_of(const std::string& key);

 private:
  bool counts_in(const DomainCounterKey& counter, const ProfileKey& pod) const;
  const std::vector<DomainCounterState*>& counters_of(const Profile& profile);
  std::shared_ptr<const Topology> topology_of(const DomainCounterKey& counter);

  const NodeFilters& nodes_;
  const Namespaces& namespaces_;
  Interner<std::string> label_keys_;  // Each key alone, and as "key namespace" or "key *" for where it is read.
  LabelIndex<AffinityTerm, AntiAffinityState> anti_affinity_index_;
  LabelIndex<ProfileKey, ProfileState> profile_index_;
  LabelIndex<DomainCounterKey, DomainCounterState> counter_index_;
  Interner<AffinityTerm, AntiAffinityState> anti_affinity_terms_;
  Interner<PeerRulesSpec, PeerRulesState> rules_;
  Interner<ProfileKey, ProfileState> profiles_;
  Interner<DomainCounterKey, DomainCounterState> counters_;
  Topologies topologies_{nodes_};
  std::uint64_t namespace_version_ = 0;
  std::uint64_t changes_ = 0;
  std::int64_t preemptors_ = 0;
  NewLabelKeys new_label_keys_;
};

}  // namespace alicorn::constraints
