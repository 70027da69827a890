#pragma once

#include <optional>
#include <string>

#include "engine/queueing/pod_set.h"
#include "engine/search/node_index.h"

// A placeholder has the tolerations, selector and affinity of its task group, and none of those of the real pods.
namespace alicorn::engine {

// The rule that keeps placeholders off a node with room for one, although their application's real pods could go there.
struct TaskGroupFault {
  constraints::Reason rule;
  const Node* node;
};
std::optional<TaskGroupFault> task_group_fault_of(const PodSet& placeholders, NodeIndex& index);
// A phrase that follows the name of the group.
std::string_view describe(const TaskGroupFault& fault);

// For a placeholder and a rule that its task group sets. It ends in "the node", and the caller adds that node's name.
std::optional<std::string> remedy_in_task_group(const Pod& pod, constraints::Reason rule);

}  // namespace alicorn::engine
