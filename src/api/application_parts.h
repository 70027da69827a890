#pragma once

#include <string_view>

#include "api/json.h"
#include "model/view.h"

// The parts of an application's JSON that explanations and the web UI's routes share.
namespace alicorn::api {

std::string_view gang_phase_name(GangPhase phase);
json::object gang_part(const GangRow& gang);
json::object pod_group_part(const PodGroupRow& group);
// Leaves out the kept room, which may have an item for each member.
json::object brief_pod_group_part(const PodGroupRow& group);
json::object estimate_part(const StartEstimate& estimate);
json::object rule_outcome_part(const RuleOutcome& step);

}  // namespace alicorn::api
