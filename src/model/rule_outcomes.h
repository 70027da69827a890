#pragma once

#include <string_view>
#include <vector>

#include "model/view.h"

namespace alicorn {

// The last try, at root.default, after all the rules.
constexpr std::string_view kFallbackRule = "fallback";
// How the outcome of the rule that gave the queue begins.
constexpr std::string_view kChose = "chose ";

inline bool chose_queue(const std::vector<RuleOutcome>& outcomes) {
  return !outcomes.empty() && outcomes.back().outcome.starts_with(kChose);
}

inline bool no_rule_matched(const std::vector<RuleOutcome>& outcomes) {
  return !outcomes.empty() && outcomes.back().rule == kFallbackRule && !chose_queue(outcomes);
}

}  // namespace alicorn
