#pragma once

#include <string>
#include <vector>

#include "engine/queueing/wait.h"
#include "engine/report/node_counts.h"
#include "model/explanation.h"

// What would let a waiting pod run, in sentences for its owner.
namespace alicorn::engine {

// "4Gi memory, 2 vcore". The count of pods is left out, unless it is all there is.
std::string spell_out(const ResourceMap& resources);

PreemptionExplanation explain_preemption(Pod& pod, const Wait& wait, Instant now);

std::vector<std::string> remedies_for_slots(const LimitInTheWay& limit);
std::vector<std::string> remedies_for_quota(const LimitInTheWay& limit, const Pod& pod);
std::vector<std::string> remedies_for_nodes(const NodeCounts& counts, const Pod& pod);
std::string remedy_for(const constraints::ClaimFault& fault);

}  // namespace alicorn::engine
