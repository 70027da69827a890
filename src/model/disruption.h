#pragma once

#include <cstdint>
#include <string>

#include "model/peer_rules.h"

// The objects that make a pod a worse choice of victim. Neither can forbid a preemption.
namespace alicorn {

struct PriorityClassSpec {
  std::string name;
  bool allows_preemption = true;
};

struct DisruptionBudgetSpec {
  std::string namespace_name;
  std::string name;
  LabelSelector selector;
  std::int64_t disruptions_allowed = 0;  // 0 while the status is behind the spec.
};

}  // namespace alicorn
