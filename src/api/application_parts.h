#pragma once

#include <string_view>

#include "api/json.h"
#include "model/view.h"

// The parts of an application's JSON that explanations and the web UI's routes share.
namespace alicorn::api {

std::string_view gang_phase_name(GangPhase phase);
json::object gang_part(const GangRow& gang);
json::object rule_outcome_part(const RuleOutcome& step);

}  // namespace alicorn::api
