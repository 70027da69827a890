#pragma once

#include <optional>
#include <vector>

#include "engine/planning/backfill/ready_times.h"

// Moves a hold to where its room comes free soonest. It takes only nodes that nobody else holds, and only if they are
// strictly better, so a move sets no other unit back and moves come to an end.
namespace alicorn::engine {

// For a gang that is now ready at `to_beat`. Of the nodes that are ready in time it takes the busy ones, which leaves
// the free ones to jobs of any length.
std::optional<std::vector<Placement>> sooner_nodes(const Unit& gang, Instant to_beat, Instant now, ReadyTimes& times,
                                                   NodeIndex& index);

// For a single pod. It looks only at the nodes that have changed since it last looked, unless `to_beat` has got later.
Node* sooner_node(const Unit& single_pod, Instant to_beat, ReadyTimes& times, NodeIndex& index);

}  // namespace alicorn::engine
