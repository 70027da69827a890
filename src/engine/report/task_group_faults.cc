#include "engine/report/task_group_faults.h"

#include <fmt/core.h>

#include "config/spelling.h"

namespace alicorn::engine {
namespace {

// A member of the same task group speaks for it best, but Spark's executors do not exist yet.
const PodSet* real_pods_beside(const PodSet& placeholders) {
  const PodSet* found = nullptr;
  for (const PodSet& pod_set : placeholders.owner->pod_sets) {
    if (pod_set.first_pod().is_placeholder()) continue;
    if (pod_set.pod_class->task_group == placeholders.pod_class->task_group) return &pod_set;
    if (found == nullptr) found = &pod_set;
  }
  return found;
}

}  // namespace

std::optional<TaskGroupFault> task_group_fault_of(const PodSet& placeholders, NodeIndex& index) {
  using enum constraints::Reason;
  const PodSet* members = placeholders.first_pod().is_placeholder() ? real_pods_beside(placeholders) : nullptr;
  if (members == nullptr || members->shape()->filter == placeholders.shape()->filter) return std::nullopt;
  const bool is_own_group = members->pod_class->task_group == placeholders.pod_class->task_group;
  const constraints::FilterResult& filter = index.filter_of(placeholders.shape());
  std::optional<TaskGroupFault> fault;
  index.admitted(members->shape()).for_each([&](NodeId id) {
    const Node& node = index.order().node(id);
    const std::optional<constraints::Reason> rule = filter.refusal(id);
    // Another group's pods may well select other nodes.
    const bool is_the_groups = rule == Taint ? filter.matching.contains(id) : rule == NodeAffinity && is_own_group;
    if (is_the_groups && placeholders.shape()->size->fits_in(node.free) && (!fault || node.name < fault->node->name))
      fault = {.rule = *rule, .node = &node};
  });
  return fault;
}

std::string_view describe(const TaskGroupFault& fault) {
  return fault.rule == constraints::Reason::Taint ? "lacks a toleration that the job's pods have"
                                                  : "selects fewer nodes than its pods do";
}

std::optional<std::string> remedy_in_task_group(const Pod& pod, constraints::Reason rule) {
  using enum constraints::Reason;
  if (!pod.is_placeholder() || pod.group == nullptr || (rule != Taint && rule != NodeAffinity)) return std::nullopt;
  const std::string group = in_quotes(pod.group->spec->name);
  return "In the annotation yunikorn.apache.org/task-groups, " +
         (rule == Taint
              ? fmt::format("give the group {} tolerations for the taints of the node", group)
              : fmt::format("change the nodeSelector or affinity of the group {} to take in the node", group));
}

}  // namespace alicorn::engine
