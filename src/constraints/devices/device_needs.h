#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/interned.h"
#include "constraints/node_filters.h"
#include "constraints/reason.h"
#include "model/resource_claim.h"

namespace alicorn::cel {
class Selector;
}  // namespace alicorn::cel

namespace alicorn::constraints {

// An expression, with the steps that it may take for each device. So a verdict depends on no other pod.
struct SelectorKey {
  std::string expression;
  std::uint64_t most_steps = 0;

  bool operator==(const SelectorKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const SelectorKey& v) {
    return Hash::combine(std::move(hash), v.expression, v.most_steps);
  }
};

struct SelectorState {
  std::shared_ptr<const cel::Selector> compiled;  // Null if it does not compile, and `error` says why.
  std::string error;
  std::vector<bool> verdicts;  // Two bits for each device, by its number.
  std::uint64_t numbering = 0;
};
using Selector = Interned<SelectorKey, SelectorState>;

struct RequestsKey : DeviceRequests {
  std::uint64_t steps_per_selector = 0;

  bool operator==(const RequestsKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const RequestsKey& v) {
    return Hash::combine(std::move(hash), static_cast<const DeviceRequests&>(v), v.steps_per_selector);
  }
};

// Attached are the selectors of each alternative of each request.
using Requests = Interned<RequestsKey, std::vector<std::vector<std::vector<Selector>>>>;

struct ClaimNeed {
  // Empty for a claim that is the pod's alone and has no devices yet, so that pods made from one template are equal.
  std::string key;
  Requests requests;  // Null once the claim has devices, or the pod a node.
  NodeFilter nodes;   // Where its devices can be used, unless that is everywhere.

  bool operator==(const ClaimNeed&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const ClaimNeed& v) {
    return Hash::combine(std::move(hash), v.key, v.requests, v.nodes);
  }
};

// A plain request for a resource as which devices are counted too. A node serves it itself if it lists the resource.
struct ExtendedNeed {
  std::string resource;
  Amount amount = 0;
  Requests requests;  // For the other nodes. Null if no class serves the resource, or the pod has a node.

  bool operator==(const ExtendedNeed&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const ExtendedNeed& v) {
    return Hash::combine(std::move(hash), v.resource, v.amount, v.requests);
  }
};

// A pod's claims and extended resources, as they stand.
struct DeviceNeeds {
  std::vector<ClaimNeed> claims;
  std::vector<ExtendedNeed> extended;
  std::optional<ClaimFault> fault;

  bool operator==(const DeviceNeeds&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const DeviceNeeds& v) {
    return Hash::combine(std::move(hash), v.claims, v.extended, v.fault ? v.fault->claim : "");
  }
};

// The devices for one pod on one node.
struct DeviceChoice {
  // One for each of its claims. Null for one that has devices, or gets them through an earlier member of the gang.
  std::vector<std::shared_ptr<const DeviceAllocation>> claims;
  std::shared_ptr<const DeviceAllocation> extended;  // Null if the node serves all of its extended resources.
};

}  // namespace alicorn::constraints
