#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/interned.h"
#include "base/sorted_map.h"
#include "constraints/devices/device_needs.h"
#include "constraints/node_set.h"
#include "constraints/peers/label_index.h"
#include "model/peer_rules.h"
#include "model/preferences.h"
#include "model/volume_needs.h"

namespace alicorn::constraints {

class DomainCounts;
struct DomainCounterState;

using PodsByNode = absl::flat_hash_map<NodeId, int>;

// A count that comes to zero is dropped.
template <typename Key, typename Count>
void add_count(absl::flat_hash_map<Key, Count>& counts, const Key& key, Count change) {
  Count& count = counts[key];
  count += change;
  if (count == 0) counts.erase(key);
}

// Where the pods with one anti-affinity term are.
struct AntiAffinityState {
  PodsByNode pods;
  std::shared_ptr<DomainCounts> counts;  // Of `pods`, as of `epoch`.
  std::uint64_t epoch = 0;
  std::uint64_t last_change = 0;  // To `pods`, as a count of all the index's changes.
  LabelIndex<AffinityTerm, AntiAffinityState>::Registration registration;
};
using AntiAffinityTerm = Interned<AffinityTerm, AntiAffinityState>;

// A pod as selectors see it. Only those labels count that some selector reads in its namespace, so executors that
// differ in nothing but their own id share a profile.
struct ProfileKey {
  std::string namespace_name;
  StringMap labels;
  bool terminating = false;

  bool operator==(const ProfileKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const ProfileKey& v) {
    return Hash::combine(std::move(hash), v.namespace_name, v.labels, v.terminating);
  }
};

struct ProfileState {
  PodsByNode pods;
  PodsByNode preemptors;  // Those of `pods` that wait for their victims.
  // What matches the profile, found again when the version is out of date.
  std::vector<DomainCounterState*> counters;
  std::uint64_t counters_version = 0;
  std::vector<std::pair<const AffinityTerm*, AntiAffinityState*>> anti_affinity_terms;
  std::uint64_t anti_affinity_version = 0;
  LabelIndex<ProfileKey, ProfileState>::Registration registration;
};
using Profile = Interned<ProfileKey, ProfileState>;

struct PeerRulesState {
  bool ready = false;
  std::vector<Interned<std::string>> label_keys;  // Those that its selectors read.
  std::vector<AntiAffinityTerm> anti_affinity_terms;
};
using PeerRules = Interned<PeerRulesSpec, PeerRulesState>;

// A placed pod's wish for the pods of its namespace that come after it.
struct PlacedTermKey {
  std::string namespace_name;
  AffinityTerm term;
  bool attracts = true;

  bool operator==(const PlacedTermKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const PlacedTermKey& v) {
    return Hash::combine(std::move(hash), v.namespace_name, v.term, v.attracts);
  }
};

struct PlacedTermState {
  PodsByNode weights;
  std::shared_ptr<DomainCounts> counts;  // Of `weights`, as of `epoch`.
  std::uint64_t epoch = 0;
  LabelIndex<PlacedTermKey, PlacedTermState>::Registration registration;
};
using PlacedTerm = Interned<PlacedTermKey, PlacedTermState>;

struct PreferencesKey {
  std::string namespace_name;
  PreferencesSpec wishes;
  std::vector<AffinityTerm> required_affinity;  // It also draws later pods, with a weight of one.

  bool operator==(const PreferencesKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const PreferencesKey& v) {
    return Hash::combine(std::move(hash), v.namespace_name, v.wishes, v.required_affinity);
  }
};

struct PreferencesState {
  bool ready = false;
  std::vector<Interned<std::string>> label_keys;  // Those that its selectors read.
  std::vector<std::pair<PlacedTerm, int>> terms;  // With their weights, all positive.
};
using Preferences = Interned<PreferencesKey, PreferencesState>;

// All that the rules need to know of a pod, on a node or looking for one. Most pods have only a profile.
struct PodConstraints {
  Profile profile;
  PeerRules rules;
  Interned<VolumeNeeds> volumes;
  Interned<DeviceNeeds> devices;
  Preferences preferences;

  // Whether a pod on one node can change which other nodes may take this one.
  bool depends_on_other_pods() const { return rules || volumes || devices; }

  bool operator==(const PodConstraints&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const PodConstraints& v) {
    return Hash::combine(std::move(hash), v.profile, v.rules, v.volumes, v.devices, v.preferences);
  }
};

}  // namespace alicorn::constraints
