#pragma once

#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <optional>
#include <string>

#include "engine/queueing/pod_set.h"
#include "engine/report/job_need.h"
#include "engine/report/node_counts.h"
#include "engine/report/task_group_faults.h"
#include "model/explanation.h"
#include "model/view.h"

namespace alicorn::engine {

inline const Queue& queue_of(const Queue* queue) { return *queue; }
inline const Queue& queue_of(const Account* account) { return *account->queue; }
inline const Account* account_of(const Queue* /*queue*/) { return nullptr; }
inline const Account* account_of(const Account* account) { return account; }

// What holds keep counts as used.
LimitInTheWay limit_of(const QueueOutOfSlots& refusal);
LimitInTheWay limit_of(const AccountOutOfSlots& refusal);
LimitInTheWay limit_of(const QueueFull& refusal);
LimitInTheWay limit_of(const AccountFull& refusal);
// "root.ml", "user ann in root.ml"
std::string title_of(const Queue& queue);
std::string title_of(const Account& account);
std::string describe_gates(const PodSpec& pod);

// How far a gang gets in the room that is free now.
struct GangFit {
  std::size_t members = 0;           // Those that have room, or are placed already.
  AddedLoad with_room;               // Those of them that wait.
  const PodSet* left_out = nullptr;  // Null if all have room, or if finding out would cost too much.
  NodeCounts counts;                 // Against the next of those.
  std::optional<TaskGroupFault> task_group_fault;
  std::optional<DomainInTheWay> domain;  // In place of the others, if a required level is what keeps the gang out.
};

// Puts refusals into words, while the state stands still.
class WaitDescriber {
 public:
  WaitDescriber(NodeIndex& index, std::size_t node_count)
      : index_(index), node_count_(node_count), budget_(index.work(), kMostVisits) {}

  WaitRow row_of(const PodSet& pod_set, const Wait& wait);
  std::string message_of(const PodSet& pod_set, const Refusal& refusal);
  // The message, with how much of a limit is in use, and how much of what is lacking placeholders hold.
  std::string summary_of(const PodSet& pod_set, const Refusal& refusal);
  const NodeCounts& nodes_against(const Shape& shape);
  const GangFit& fit_of_gang(const PodSet& members);
  // To nodes and pods, since it was made.
  std::uint64_t visits() const { return budget_.used(); }

 private:
  // Counting takes a look at every node for every shape, on the engine's thread. Past this, it is left out.
  static constexpr std::uint64_t kMostVisits = 1'000'000;

  std::string describe_gang_without_room(const PodSet& members);
  std::string describe_use(const auto& full, const Pod& pod);
  std::string describe_placeholders_on_nodes(const PodSet& pod_set);

  NodeIndex& index_;
  std::size_t node_count_;
  WorkBudget budget_;
  absl::node_hash_map<Shape, NodeCounts> counted_;
  absl::node_hash_map<const PodSet*, GangFit> fits_;  // By the unit's first.
  absl::node_hash_map<const QuotaUsage*, Resources> placeholders_;
};

}  // namespace alicorn::engine
