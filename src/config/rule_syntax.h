#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "config/queue_file.h"
#include "config/spelling.h"

namespace alicorn {

// Indexed by RuleKind.
constexpr std::array<std::string_view, 4> kRuleKindNames = {"provided", "user", "tag", "fixed"};

inline std::optional<RuleKind> parse_rule_kind(std::string_view name) {
  const auto* found = std::ranges::find(kRuleKindNames, lower_case(name));
  if (found == kRuleKindNames.end()) return std::nullopt;
  return static_cast<RuleKind>(found - kRuleKindNames.begin());
}

// Whether a fixed rule's value is a whole path. "rootless" is not.
inline bool is_qualified_value(std::string_view value) {
  return lower_case(value.substr(0, value.find('.'))) == kRootQueue;
}

}  // namespace alicorn
