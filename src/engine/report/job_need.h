#pragma once

#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/queueing/backlog.h"

// How much it takes for all of a waiting pod's job to start: the job's own pods, and those that would get there first.
namespace alicorn::engine {

// The pods of a namespace's generated application have nothing to do with each other.
inline bool is_job_by_itself(const Pod& pod) {
  return pod.spec->membership->shares_generated_id && !pod.application->has_gang();
}

struct AddedLoad {
  Resources size;
  std::int64_t pods = 0;
  std::int64_t slots = 0;  // Applications that start.
};

struct JobNeed {
  AddedLoad own;
  absl::node_hash_map<const QuotaUsage*, AddedLoad> others;

  // What other jobs add to a queue or an account before the job's last pod is placed. Holds count.
  const AddedLoad& before(const QuotaUsage& quota) const;
};

// "the pod before it", "the 3 pods before it"
std::string describe_before(std::int64_t count, std::string_view noun);

// If the limits of the job's own queues and accounts were high enough.
JobNeed need_of_limits(Pod& pod, const Backlog& backlog, WorkMeter& work);

// If its queue could preempt for all that waits in it.
JobNeed need_of_guarantee(Pod& pod, const Backlog& backlog, WorkMeter& work);

// If there were more nodes that suit the pod, like `example` if that is not null. Only the pods that could use those
// nodes count, and only as far as their limits let them start.
JobNeed need_of_nodes(Pod& pod, const Node* example, const Backlog& backlog, NodeIndex& index);

}  // namespace alicorn::engine
