#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/resource_map.h"
#include "model/topology.h"

// Gangs that need no placeholders, since their members are bound all at once.
namespace alicorn {

// How a pod group is declared. Kueue's has no object: its pods say all.
enum class PodGroupApi : std::uint8_t { Coscheduling, Volcano, Kueue };

constexpr std::string_view name_of(PodGroupApi api) {
  if (api == PodGroupApi::Coscheduling) return "coscheduling";
  return api == PodGroupApi::Volcano ? "volcano" : "kueue";
}

struct PodGroupKey {
  PodGroupApi api = PodGroupApi::Coscheduling;
  std::string namespace_name;
  std::string name;

  auto operator<=>(const PodGroupKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const PodGroupKey& key) {
    return Hash::combine(std::move(hash), key.api, key.namespace_name, key.name);
  }
};

// A PodGroup object of either API.
struct PodGroupSpec {
  PodGroupKey key;
  std::string uid;
  bool was_edited = false;
  std::int64_t minimum = 0;
  SortedMap<std::int64_t> minimum_by_role;  // Their sum is within the minimum.
  ResourceMap min_resources;                // All positive. It may count members beyond the minimum.
  std::string queue;
  TopologyRequest topology;
  std::vector<SubGroupPolicy> sub_groups;
  std::string phase;  // Of Volcano's status.
  std::string fault;  // Why none of its pods can be placed, as a sentence for its owner.

  bool operator==(const PodGroupSpec&) const = default;
};

// Why some members of a group may not be created until this one has a node.
enum class Staging : std::uint8_t {
  None,
  MpiWorker,  // The launcher may wait for the workers to be ready.

  ExclusiveLeader,  // Its followers are given its domain.
};

// What a pod says about its group, whose name is the pod's application ID.
struct PodGroupLink {
  PodGroupApi api = PodGroupApi::Coscheduling;
  std::int32_t total_count = 0;  // Kueue's minimum.
  std::string role;              // Its task, or its replicated job.
  bool leads = false;            // A driver, head, master or launcher: the job cannot do without it.
  bool may_shrink = false;       // Its operator removes members without lowering the minimum.
  Staging staging = Staging::None;
  std::int32_t jobs_in_set = 0;  // Of its JobSet, with those that wait for others to run.

  bool operator==(const PodGroupLink&) const = default;
};

}  // namespace alicorn
