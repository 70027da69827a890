#pragma once

#include <string>
#include <vector>

#include "engine/report/job_need.h"
#include "engine/report/node_counts.h"

// What would get a job onto nodes, in sentences for its owner.
namespace alicorn::engine {

// The node that new ones are taken to be like. Null if none suits the pod.
const Node* example_for(const Pod& pod, const NodeCounts& counts, NodeIndex& index);

// `with_room` has the members of the pod's gang that do fit.
std::string add_nodes_for(const Pod& pod, const JobNeed& need, const AddedLoad& with_room);
std::vector<std::string> remedies_for_nodes(const Pod& pod, const NodeCounts& counts, const JobNeed& need,
                                            const AddedLoad& with_room, NodeIndex& index);

}  // namespace alicorn::engine
