#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "constraints/node_filters.h"
#include "constraints/peers/pod_label_index.h"
#include "constraints/pod_constraints.h"
#include "constraints/reason.h"

namespace alicorn::constraints {

// Counts the pods that have brought a volume to a node, where it then takes no further place.
using WatchedVolume = Interned<CsiVolume, std::uint64_t>;

// Counts the changes to a PersistentVolumeClaim, to its volume, and to what has been promised to it.
using WatchedClaim = Interned<std::string, std::uint64_t>;

// Holds on to the counts that a waiting pod needs, so that they are kept up to date from one search to the next.
struct WatchedCounters {
  std::vector<DomainCounter> affinity;
  std::vector<DomainCounter> affinity_without_preemptors;
  std::vector<DomainCounter> anti_affinity;
  std::vector<DomainCounter> spread;
  std::vector<WatchedVolume> volumes;
  std::vector<WatchedClaim> claims;
  // For soft preferences, which never give a pod a node that it did not have.
  std::vector<DomainCounter> preferred_pods;
  std::vector<DomainCounter> soft_spread;
  std::pair<std::uint64_t, std::vector<Weighted<NodeSet>>> preferred_nodes;  // With the version of the nodes.

  bool arrivals_can_help() const { return !affinity.empty() || !spread.empty() || !volumes.empty(); }
  // Grows whenever a pod that any of the hard rules counts has come or gone.
  std::uint64_t changes() const {
    std::uint64_t sum = 0;
    for (const auto* counters : {&affinity, &anti_affinity, &spread}) {
      for (const DomainCounter& counter : *counters) sum += counter.attached().changes;
    }
    for (const WatchedVolume& volume : volumes) sum += volume.attached();
    return sum;
  }
};

// A pod that looks for a node.
struct Candidate {
  const NodeFilter& filter;
  const PodConstraints& constraints;
  WatchedCounters& counters;
  When when = When::Now;
};

// What a rule returns once it has done the work that does not depend on the node. It is empty if the rule has nothing
// to say about the pod, and is valid until the state or the trial changes.
using NodeCheck = std::function<std::optional<Reason>(NodeId)>;

constexpr std::optional<Reason> refuse_if(bool refused, Reason reason) {
  return refused ? std::optional(reason) : std::nullopt;
}

}  // namespace alicorn::constraints
